import type { Member } from "agentteam-client";
import type { Chat } from "../chat.js";
import { type Child, h } from "../dom.js";
import { matches } from "../text.js";
import { Field } from "./dialog.js";
import { Avatar } from "./parts.js";

export const MAX_LISTED = 100;

export function Person({ name, kind, role, status }: Member): Child {
  const tag = kind === "human" ? role : kind;
  return [
    <Avatar name={name} />,
    <bdi class="grow">{name}</bdi>,
    status && <span class="tag">{status}</span>,
    tag !== "member" && <span class="tag">{tag}</span>,
  ];
}

export class PeoplePicker {
  readonly chosen = new Set<string>();
  readonly #filter: Field;

  constructor(
    readonly chat: Chat,
    label: string,
    readonly excluded: Set<string> = new Set([chat.state.memberId]),
  ) {
    this.#filter = new Field(label, { type: "search", placeholder: "Filter by name" });
    chat.listPeople();
  }

  view(): Child {
    const typed = this.#filter.value.trim();
    const listed = this.chat.directory
      .present()
      .filter(({ memberId }) => !this.excluded.has(memberId))
      .filter(({ memberId, name }) => this.chosen.has(memberId) || matches(name, typed));
    return [
      this.#filter.view(),
      <div class="list">
        {listed.slice(0, MAX_LISTED).map((member) => (
          <label key={member.memberId} class="item">
            <input
              type="checkbox"
              checked={this.chosen.has(member.memberId)}
              onclick={() =>
                this.chosen.delete(member.memberId) || this.chosen.add(member.memberId)
              }
            />
            {Person(member)}
          </label>
        ))}
        {!listed.length && (
          <p class="quiet">{typed ? "Nobody has that name." : "Nobody else is here yet."}</p>
        )}
        {listed.length > MAX_LISTED && <p class="quiet">Type a name to see the others.</p>}
      </div>,
    ];
  }
}
