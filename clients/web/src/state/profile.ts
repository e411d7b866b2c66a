import { signal } from "@preact/signals";
import type { Schemas } from "agentteam-client";
import type { Account } from "./account.js";

type Profile = Pick<Schemas["User"], "userId" | "name" | "title" | "pictureId">;

const loaded = signal<Profile | undefined>();

/** The signed-in user. The title and the picture come with `loadProfile`. */
export function profileOf({ me }: Account): Profile {
  return loaded.value ?? { ...me, title: null, pictureId: null };
}

export async function loadProfile({ client, me }: Account): Promise<Profile> {
  loaded.value = await client.accounts.user(me.userId);
  return loaded.value;
}

/** No event tells of a new profile, so what shows it is read again. */
export async function afterProfileChange(account: Account): Promise<void> {
  await loadProfile(account);
  const chat = account.chat.value;
  chat?.directory.add([await chat.api.member(chat.workspace.memberId)]);
}
