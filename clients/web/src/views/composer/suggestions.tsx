import type { Member } from "agentteam-client";
import { CHANNEL } from "../../markdown/mentions.js";
import type { Named } from "../../mentioning.js";
import type { Chat } from "../../state/chat.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { MemberTags } from "../feed/byline.js";
import { Icon, MemberAvatar } from "../parts.js";

export interface Mentionable extends Named {
  member?: Member;
}

export function mentionable({ directory }: Chat): Mentionable[] {
  const members = directory
    .present()
    .map((member) => ({ id: member.memberId, name: member.name, member }));
  return [...members, { id: CHANNEL, name: CHANNEL }];
}

interface SuggestionsProps {
  id: string;
  people: Mentionable[];
  choice: number;
  onPick(person: Mentionable): void;
}

export function Suggestions({ id, people, choice, onPick }: SuggestionsProps) {
  const { directory } = useChat();
  const noteOn = ({ id, member }: Mentionable) =>
    member ? directory.distinctionOf(id) || member.title : t("Everyone in this conversation");
  return (
    <div id={id} class="suggestions" role="listbox" aria-label={t("People to mention")}>
      {people.map((person, at) => (
        <div
          key={person.id}
          id={`${id}-${at}`}
          role="option"
          tabIndex={-1}
          aria-selected={at === choice}
          onMouseDown={(event) => {
            event.preventDefault(); // The box keeps the focus.
            onPick(person);
          }}
        >
          {person.member ? (
            <MemberAvatar memberId={person.id} />
          ) : (
            <span class="mark">
              <Icon name="people" />
            </span>
          )}
          <bdi>{person.name}</bdi>
          {person.member && <MemberTags memberId={person.id} />}
          <span class="note">{noteOn(person)}</span>
        </div>
      ))}
    </div>
  );
}
