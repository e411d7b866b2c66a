import type { Member } from "agentteam-client";
import type { Chat } from "./chat.js";

const GUEST_SCOPES = 20;

/** Everyone who can be picked, read afresh. A guest knows only those in their conversations. */
export async function listPeople({ directory, isGuest, state }: Chat): Promise<Member[]> {
  if (isGuest) {
    const scopes = Object.values(state.scopes).filter(({ type }) => type !== "thread");
    await Promise.all(
      scopes.slice(0, GUEST_SCOPES).map(({ scopeId }) => directory.listScope(scopeId)),
    );
  } else {
    await directory.listAll({ maxAgeMs: 0 });
  }
  return directory.present();
}
