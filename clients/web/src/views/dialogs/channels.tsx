import { useSignal } from "@preact/signals";
import type { Scope } from "agentteam-client";
import { channelName, listChannels } from "../../state/channels.js";
import { closeDialog } from "../../state/dialogs.js";
import { matches } from "../../text.js";
import { counted, t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Progress, useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Field, ScopeMark } from "../parts.js";
import { MAX_LISTED } from "./picker.js";

const SUGGESTED = 8;

function Channel({ scope }: { scope: Scope }) {
  const chat = useChat();
  const open = () => {
    closeDialog();
    chat.openScope(scope);
  };
  const size = counted(scope.memberCount, "{count} member", "{count} members");
  return (
    <button type="button" class="item" onClick={open}>
      <ScopeMark scope={scope} />
      <span class="heading">
        <b>{scope.name}</b>
        <span>{[size, scope.topic].filter(Boolean).join(" · ")}</span>
      </span>
      {(scope.archived || scope.joined) && (
        <span class="tag">{t(scope.archived ? "archived" : "joined")}</span>
      )}
    </button>
  );
}

export function BrowseChannels() {
  const [{ api }, filter] = [useChat(), useSignal("")];
  const channels = useLoaded(async () =>
    (await Promise.all([listChannels(api, "public"), listChannels(api, "archived")])).flat(),
  );
  const listed = channels.value?.filter(({ name }) =>
    matches(name ?? "", channelName(filter.value)),
  );
  return (
    <Dialog title={t("Browse channels")}>
      <Field label={t("Find a channel")} value={filter} type="search" />
      <div class="list tall">
        {listed?.slice(0, MAX_LISTED).map((scope) => (
          <Channel key={scope.scopeId} scope={scope} />
        ))}
        <Progress of={{ ...channels, value: listed }} none={t("No channels found.")} />
        {listed && listed.length > MAX_LISTED && (
          <p class="quiet">{t("Type a name to see the others.")}</p>
        )}
      </div>
    </Dialog>
  );
}

/** The largest public channels, for someone who is in none yet. */
export function ChannelList() {
  const chat = useChat();
  const channels = useLoaded(() => listChannels(chat.api, "public"));
  const largest = [...(channels.value ?? [])].sort((a, b) => b.memberCount - a.memberCount);
  return (
    <div class="suggested">
      {largest.slice(0, SUGGESTED).map((scope) => (
        <Channel key={scope.scopeId} scope={scope} />
      ))}
      <Progress of={channels} />
    </div>
  );
}
