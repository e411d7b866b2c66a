import { pages, type Role, type Schemas, type WorkspaceClient } from "agentteam-client";
import { listChannels } from "./channels.js";
import { unlessMissing } from "./missing.js";

const W = "/api/v1/workspaces/{workspaceId}";
const AT_ONCE = 6;

export type Machine = Schemas["Machine"] & {
  agents: Schemas["Member"][];
  endpoint?: Schemas["Endpoint"];
};

async function eachOf<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>) {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += AT_ONCE) {
    results.push(...(await Promise.all(items.slice(start, start + AT_ONCE).map(work))));
  }
  return results;
}

/** What an admin does that the SDK has no one call for. */
export class Administration {
  constructor(readonly api: WorkspaceClient) {}

  setRole(memberId: string, role: Role) {
    const input = { path: this.#path({ memberId }), body: { role } };
    return this.api.client.request("patch", `${W}/members/{memberId}`, input);
  }

  removeMember(memberId: string) {
    return this.api.client.request("delete", `${W}/members/{memberId}`, {
      path: this.#path({ memberId }),
    });
  }

  async machines(): Promise<Machine[]> {
    const found: Schemas["Machine"][] = [];
    const fetchPage = (cursor?: string) =>
      this.api.client.request("get", `${W}/machines`, { path: this.#path({}), query: { cursor } });
    for await (const { machines } of pages(fetchPage)) found.push(...machines);
    found.sort((a, b) => a.name.localeCompare(b.name));
    return eachOf(found, async (machine) => ({
      ...machine,
      agents: await this.#agentsOn(machine.machineId),
      endpoint: await this.api.endpoint(machine.machineId).catch(unlessMissing),
    }));
  }

  createMachine(name: string) {
    return this.api.client.request("post", `${W}/machines`, {
      path: this.#path({}),
      body: { name },
    });
  }

  removeMachine(machineId: string) {
    return this.api.client.request("delete", `${W}/machines/{machineId}`, {
      path: this.#path({ machineId }),
    });
  }

  createAgent(body: Schemas["CreateAgent"]) {
    return this.api.client.request("post", `${W}/agents`, { path: this.#path({}), body });
  }

  createServiceAccount(body: Schemas["CreateServiceAccount"]) {
    return this.api.client.request("post", `${W}/service-accounts`, { path: this.#path({}), body });
  }

  replaceMachineToken(machineId: string) {
    return this.api.client.request("post", `${W}/machines/{machineId}/token`, {
      path: this.#path({ machineId }),
    });
  }

  replaceToken({ memberId, kind }: Schemas["Member"]) {
    const accounts = kind === "agent" ? "agents" : "service-accounts";
    return this.api.client.request("post", `${W}/${accounts}/{memberId}/token`, {
      path: this.#path({ memberId }),
    });
  }

  /** Those of every channel that the admin can read. */
  async webhooks() {
    const channels = [
      ...(await listChannels(this.api, "all")),
      ...(await listChannels(this.api, "archived")),
    ];
    const lists = await eachOf(channels, async (channel) => {
      const { webhooks = [] } =
        (await this.api.webhooks(channel.scopeId).catch(unlessMissing)) ?? {};
      return webhooks.map((webhook) => ({ ...webhook, channel }));
    });
    return lists.flat();
  }

  /** The list is replaced whole, so it is read first: another admin may have changed it. */
  async setDefault(scopeId: string, isDefault: boolean) {
    const [{ scopeIds }, open] = await Promise.all([
      this.api.defaultChannels(),
      listChannels(this.api, "public"),
    ]);
    const others = scopeIds.filter(
      (id) => id !== scopeId && open.some((channel) => channel.scopeId === id),
    );
    return this.api.setDefaultChannels(isDefault ? [...others, scopeId] : others);
  }

  async #agentsOn(machineId: string) {
    const input = { path: this.#path({ machineId }) };
    const path = `${W}/machines/{machineId}/agents` as const;
    return (await this.api.client.request("get", path, input)).members;
  }

  #path<Ids extends object>(ids: Ids): Ids & { workspaceId: string } {
    return { ...ids, workspaceId: this.api.workspaceId };
  }
}
