import { pages, type Scope, type WorkspaceClient } from "agentteam-client";

/** By name. `all` is the public ones and those that the member is in. */
export async function listChannels(
  api: WorkspaceClient,
  filter: "public" | "all" | "archived",
): Promise<Scope[]> {
  const found: Scope[] = [];
  for await (const { scopes } of pages((cursor) => api.scopes({ filter, cursor, limit: 200 }))) {
    found.push(...scopes.filter(({ type }) => type === "channel"));
  }
  return found.sort((a, b) => (a.name ?? "").localeCompare(b.name ?? ""));
}

export function channelName(typed: string): string {
  return typed.trim().replace(/^#(?=.)/, "");
}
