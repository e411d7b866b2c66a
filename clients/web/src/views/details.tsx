import type { Member, Schemas, Scope } from "agentteam-client";
import type { Chat } from "../chat.js";
import { act, h } from "../dom.js";
import { channelName } from "./creating.js";
import { confirm, dialogs, Field } from "./dialog.js";
import { counted, IconButton } from "./parts.js";
import { PeoplePicker, Person } from "./people.js";

export function showDetails(chat: Chat, scope: Scope): void {
  const { scopeId } = scope;
  const title = chat.titleOf(scope);
  const isChannel = scope.type === "channel";
  let members: Member[] | undefined;
  const inherits = () =>
    scope.visibility === "private" &&
    !chat.isGuest &&
    members?.every(({ memberId }) => memberId !== scope.createdBy);
  const manages = () =>
    isChannel && (chat.isAdmin || scope.createdBy === chat.state.memberId || inherits());
  const mayChange = () => manages() && !scope.archived;
  const list = async () => {
    members = await chat.directory.listScope(scopeId);
    members.sort((a, b) => a.name.localeCompare(b.name));
  };
  const change = (request: Schemas["ChangeScope"]) => chat.api.changeScope(scopeId, request);
  const remove = ({ memberId }: Member) =>
    dialogs.attempt(() => change({ removeMemberIds: [memberId] }).then(list));

  const add = () => {
    const people = new PeoplePicker(chat, "People", new Set(members?.map((m) => m.memberId)));
    const action = () => change({ addMemberIds: [...people.chosen] });
    dialogs.show({
      title: `Add people to ${title}`,
      content: () => people.view(),
      submit: { verb: "Add", action },
    });
  };
  const edit = () => {
    const name = new Field("Name", { required: true, maxlength: 100 }, title);
    const topic = new Field("Topic", { maxlength: 500 }, scope.topic ?? "");
    const action = () => change({ name: channelName(name.value), topic: topic.value });
    dialogs.show({
      title: "Edit channel",
      content: () => [name.view(), topic.view()],
      submit: { verb: "Save", action },
    });
  };
  const archive = () =>
    confirm({
      title: `Archive ${title}?`,
      text: "It leaves everyone's list and takes no more messages. Its history is kept.",
      verb: "Archive",
      action: () => change({ archived: true }),
    });
  const restore = () =>
    dialogs.attempt(() => change({ archived: false }).then(() => dialogs.close()));
  const leave = () =>
    confirm({
      title: `Leave ${title}?`,
      text:
        scope.visibility === "public"
          ? "You can join again at any time."
          : "To come back, you must be added again.",
      verb: "Leave",
      action: () => chat.leave(scopeId),
    });
  const button = (label: string, onclick: () => unknown) => (
    <button type="button" class="button" onclick={onclick}>
      {label}
    </button>
  );

  const content = () => [
    scope.topic && <p>{scope.topic}</p>,
    <div class="row">
      {mayChange() && [button("Add people", add), button("Edit", edit), button("Archive", archive)]}
      {manages() && scope.archived && button("Unarchive", restore)}
      {isChannel && scope.joined && button("Leave", leave)}
    </div>,
    <p class="quiet">{members ? counted(members.length, "member") : "Loading…"}</p>,
    <div class="list tall">
      {members?.map((member) => (
        <div key={member.memberId} class="item">
          {Person(member)}
          {mayChange() && member.memberId !== chat.state.memberId && (
            <IconButton
              icon="close"
              label={`Remove ${member.name}`}
              onclick={() => remove(member)}
            />
          )}
        </div>
      ))}
    </div>,
  ];
  dialogs.show({ title, content });
  void act(() => dialogs.attempt(list));
}
