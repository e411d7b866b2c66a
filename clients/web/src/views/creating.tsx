import { pages, type Schemas, type Scope } from "agentteam-client";
import type { Chat } from "../chat.js";
import { act, h, redraw } from "../dom.js";
import { matches } from "../text.js";
import { dialogs, Field } from "./dialog.js";
import { counted, ScopeMark } from "./parts.js";
import { MAX_LISTED, PeoplePicker } from "./people.js";

async function create(chat: Chat, request: Schemas["CreateScope"]): Promise<void> {
  chat.openScope(await chat.api.createScope(request));
}

export function channelName(typed: string): string {
  return typed.trim().replace(/^#(?=.)/, "");
}

export function newChannel(chat: Chat): void {
  const name = new Field("Name", { required: true, maxlength: 100, placeholder: "releases" });
  const topic = new Field("Topic (optional)", { maxlength: 500 });
  const people = new PeoplePicker(chat, "People");
  let isPrivate = false;
  const toggle = () => {
    isPrivate = !isPrivate;
  };
  const action = () =>
    create(chat, {
      type: "channel",
      name: channelName(name.value),
      topic: topic.value,
      visibility: isPrivate ? "private" : "public",
      memberIds: [...people.chosen],
    });
  dialogs.show({
    title: "New channel",
    content: () => [
      name.view(),
      topic.view(),
      <label class="row">
        <input type="checkbox" checked={isPrivate} onclick={toggle} />
        <span class="grow">Private: only its members can see it</span>
      </label>,
      people.view(),
    ],
    submit: { verb: "Create", action },
  });
}

export function newDirectMessage(chat: Chat): void {
  const people = new PeoplePicker(chat, "To");
  const action = () => {
    if (!people.chosen.size) throw new Error("choose at least one person");
    return create(chat, { type: "dm", memberIds: [...people.chosen] });
  };
  dialogs.show({
    title: "New direct message",
    content: () => people.view(),
    submit: { verb: "Start", action },
  });
}

export function browseChannels(chat: Chat): void {
  const filter = new Field("Find a channel", { type: "search" });
  const found: Scope[] = [];
  let isListed = false;
  const list = async () => {
    for (const kind of ["public", "archived"] as const) {
      for await (const page of pages((cursor) =>
        chat.api.scopes({ filter: kind, cursor, limit: 200 }),
      )) {
        found.push(...page.scopes);
        redraw();
      }
    }
    isListed = true;
  };
  const show = (scope: Scope) => {
    dialogs.close();
    chat.openScope(scope);
  };
  const content = () => {
    const listed = found
      .filter((scope) => matches(chat.titleOf(scope), channelName(filter.value)))
      .sort(
        (a, b) =>
          Number(a.archived) - Number(b.archived) || chat.titleOf(a).localeCompare(chat.titleOf(b)),
      );
    return [
      filter.view(),
      <div class="list tall">
        {listed.slice(0, MAX_LISTED).map((scope) => (
          <button key={scope.scopeId} type="button" class="item" onclick={() => show(scope)}>
            <ScopeMark chat={chat} scope={scope} />
            <span class="heading">
              <b>{chat.titleOf(scope)}</b>
              <span>
                {[counted(scope.memberCount, "member"), scope.topic].filter(Boolean).join(" · ")}
              </span>
            </span>
            {(scope.archived || scope.joined) && (
              <span class="tag">{scope.archived ? "archived" : "joined"}</span>
            )}
          </button>
        ))}
        {!listed.length && <p class="quiet">{isListed ? "No channels found." : "Loading…"}</p>}
        {listed.length > MAX_LISTED && <p class="quiet">Type a name to see the others.</p>}
      </div>,
    ];
  };
  dialogs.show({ title: "Browse channels", content });
  void act(() => dialogs.attempt(list));
}
