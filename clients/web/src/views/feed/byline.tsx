import type { Member } from "agentteam-client";
import type { ComponentChildren } from "preact";
import { t, type Words } from "../../words/index.js";
import { useChat } from "../context.js";
import { MemberAvatar } from "../parts.js";

const KINDS: Partial<Record<Member["kind"], Words>> = { agent: "agent", service: "service" };

/** A row's avatar and its author's name. The children follow the name. */
export function Byline({ memberId, children }: { memberId: string; children?: ComponentChildren }) {
  const { directory } = useChat();
  const distinction = directory.distinctionOf(memberId);
  return (
    <>
      <MemberAvatar memberId={memberId} />
      <div class="byline">
        <bdi class="author">{directory.nameOf(memberId)}</bdi>
        {distinction && <bdi class="quiet small">{distinction}</bdi>}
        <MemberTags memberId={memberId} />
        {children}
      </div>
    </>
  );
}

/** What a member is, unless a person, and an agent's status. */
export function MemberTags({ memberId }: { memberId: string }) {
  const { kind = "human", status } = useChat().directory.get(memberId) ?? {};
  return (
    <>
      {KINDS[kind] && <span class="tag">{t(KINDS[kind])}</span>}
      {status && <span class={`tag status ${status}`}>{t(status)}</span>}
    </>
  );
}
