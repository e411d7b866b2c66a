import { useSignal } from "@preact/signals";
import type { Message, Scope } from "agentteam-client";
import { useEffect } from "preact/hooks";
import { act } from "../../state/notices.js";
import { dateAndTime } from "../../time.js";
import { counted, t } from "../../words/index.js";
import { useChat } from "../context.js";

/** Where history ends at the floor: the way into the threads that have outlived their roots. */
export function Purged({ scope: { scopeId, floorSeq } }: { scope: Scope }) {
  const chat = useChat();
  const roots = useSignal<Message[]>([]);
  const rest = useSignal<number | null>(null);
  const load = (beforeSeq?: number) =>
    act(async () => {
      const page = await chat.api.keptThreads(scopeId, { beforeSeq });
      const held = beforeSeq ? roots.value.filter(({ seq }) => seq >= beforeSeq) : [];
      roots.value = [...page.messages.reverse(), ...held];
      rest.value = page.nextBeforeSeq;
    });
  useEffect(() => void load(), [scopeId, floorSeq]);
  return (
    <>
      <p>{t("Older messages have been deleted, as this workspace's admins have set.")}</p>
      {rest.value !== null && (
        <p>
          <button type="button" class="link" onClick={() => load(rest.value ?? undefined)}>
            {t("Show older threads")}
          </button>
        </p>
      )}
      {roots.value.map((root) => (
        <p key={root.messageId}>
          <button type="button" class="link" onClick={() => chat.openThread(root)}>
            {t("Thread from {time}", { time: dateAndTime(root.createdAt) })}
            {" · "}
            {counted(root.thread?.replyCount ?? 0, "{count} reply", "{count} replies")}
          </button>
        </p>
      ))}
    </>
  );
}
