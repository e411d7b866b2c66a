import type { Member } from "agentteam-client";

type Named = Pick<Member, "memberId" | "name" | "title">;
const ID_CHARACTERS = 4;

function asSeen(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\s\p{Cf}]/gu, "")
    .toLowerCase();
}

function groups(members: Named[], keyOf: (member: Named) => string): Named[][] {
  const found = new Map<string, Named[]>();
  for (const member of members) {
    const key = asSeen(keyOf(member));
    if (!found.get(key)?.push(member)) found.set(key, [member]);
  }
  return [...found.values()];
}

/** By member id, for those who share a name: their title, or failing that the end of their id. */
export function distinctions(members: Named[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const namesakes of groups(members, ({ name }) => name)) {
    if (namesakes.length === 1) continue;
    for (const alike of groups(namesakes, ({ title }) => title ?? "")) {
      for (const { memberId, title } of alike) {
        const id = title && alike.length === 1 ? "" : `#${memberId.slice(-ID_CHARACTERS)}`;
        found.set(memberId, [title, id].filter(Boolean).join(" "));
      }
    }
  }
  return found;
}
