/** `serve`: a machine's daemon, which gives each delivery to a handler and acks it afterwards. */
import { setMaxListeners } from "node:events";
import WebSocket from "ws";
import { Sleepers } from "./backoff.js";
import { Client } from "./client.js";
import { Daemon } from "./daemon.js";
import { ApiError } from "./errors.js";
import { type Handler, Turn } from "./turn.js";
import type { Delivery } from "./types.js";
import type { WorkspaceClient } from "./workspace.js";

/** The first four default to the variables that `agentteam agent create` prints. */
export interface ServeOptions {
  url?: string;
  workspaceId?: string;
  machineToken?: string;
  agentTokens?: string | string[];
  version?: string;
  concurrency?: number;
  attempts?: number;
  retryPauseMs?: number;
  timeLimitMs?: number;
  history?: number;
  /** Ends `serve`. What is under way is left unacked, for the next start. */
  signal?: AbortSignal;
  /** `console.error` unless given. */
  log?(message: string, cause?: unknown): void;
}

const DEFAULTS = {
  version: "1.0.0",
  concurrency: 16,
  attempts: 5,
  retryPauseMs: 1_000,
  timeLimitMs: 1_800_000,
  history: 50,
  log: (message: string, cause: unknown = "") => console.error(message, cause),
};
/** Deliveries that wait for their conversation are unacked too, and must not crowd out others. */
const WINDOW = 1_000;
/** Deliveries that have outlived this many attempts run one at a time, so that one which kills the
 * process does not use up the attempts of the others. */
const SUSPECT_AFTER = 2;
const LONGEST_PAUSE_MS = 60_000;

/** Call `handler` for whatever wakes the agents, until `signal` is aborted or access is lost.
 * Conversations run side by side, each in order. */
export async function serve(handler: Handler, given: ServeOptions = {}): Promise<void> {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const options = { ...DEFAULTS, ...Object.fromEntries(defined) } as typeof DEFAULTS;
  const { concurrency, attempts, history } = options;
  if (!(concurrency >= 1 && attempts >= 1 && history >= 0 && history <= 200)) {
    throw new RangeError("`concurrency` and `attempts` are at least 1, and `history` is 0 to 200");
  }
  const url = given.url || process.env.AGENTTEAM_URL || "http://127.0.0.1:8000";
  const workspaceId = given.workspaceId || setting("AGENTTEAM_WORKSPACE");
  // An outage is nobody's failure, so calls wait for the server however long it takes.
  const open = (token: string) =>
    new Client({ url, token, WebSocket, retryForMs: Infinity }).workspace(workspaceId);
  const machine = open(given.machineToken || setting("AGENTTEAM_MACHINE_TOKEN"));
  const tokens = [given.agentTokens || setting("AGENTTEAM_AGENT_TOKEN")].flat();
  const agents = tokens.flatMap((token) => token.match(/[^\s,]+/g) ?? []).map(open);
  await new Runtime(handler, options).run(machine, agents, given.signal);
}

function setting(name: string): string {
  const value = process.env[name]?.trim();
  if (!value) throw new TypeError(`set ${name}, which \`agentteam agent create\` prints`);
  return value;
}

/** Lets so many pieces of work run at a time, in the order in which they came. */
class Slots {
  readonly #waiting: (() => void)[] = [];

  constructor(private free: number) {}

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.free++;
    }
  }
}

/** One chain of promises for each conversation. Only a running handler holds a slot. */
class Runtime {
  readonly #agents = new Map<string, WorkspaceClient>();
  readonly #conversations = new Map<string, Promise<void>>();
  readonly #ending = new AbortController();
  readonly #suspects = new Slots(1);
  readonly #slots: Slots;

  constructor(
    readonly handler: Handler,
    readonly options: typeof DEFAULTS,
  ) {
    this.#slots = new Slots(options.concurrency);
    setMaxListeners(0, this.#ending.signal);
  }

  async run(machine: WorkspaceClient, agents: WorkspaceClient[], stop?: AbortSignal) {
    const [{ version, log }, { signal }] = [this.options, this.#ending];
    const end = () => this.#ending.abort(stop?.reason);
    if (stop?.aborted) return;
    stop?.addEventListener("abort", end);
    const daemon = new Daemon(machine, {
      version,
      window: WINDOW,
      signal,
      // Only now does the version gate let the agents call.
      onConnected: async () => {
        for (const agent of agents.splice(0)) await this.#add(agent);
        for (const agent of this.#agents.values()) agent.client.retryNow();
      },
      onDisconnected: () => log(`not connected to ${machine.client.url}`),
    });
    try {
      for await (const delivery of daemon.deliveries()) {
        const key = `${delivery.agentMemberId} ${delivery.scopeId}`;
        const last: Promise<void> = Promise.resolve(this.#conversations.get(key))
          .then(async () => ((await this.#settle(delivery)) ? daemon.ack(delivery) : undefined))
          .catch((error) => this.#ending.abort(error))
          .finally(() => this.#conversations.get(key) === last && this.#conversations.delete(key));
        this.#conversations.set(key, last);
      }
      signal.throwIfAborted();
    } catch (error) {
      if (!stop?.aborted) throw error;
    } finally {
      stop?.removeEventListener("abort", end);
      end();
      await Promise.all(this.#conversations.values());
    }
  }

  async #add(workspace: WorkspaceClient): Promise<void> {
    const path = { workspaceId: workspace.workspaceId };
    const { memberId } = await workspace.client.request(
      "get",
      "/api/v1/workspaces/{workspaceId}",
      { path },
      { signal: this.#ending.signal },
    );
    const { kind, name } = await workspace.member(memberId);
    if (kind !== "agent") {
      throw new TypeError(`the agent's token belongs to ${name}, who is not an agent`);
    }
    this.#agents.set(memberId, workspace);
  }

  /** Whether to ack the delivery. An agent that has lost its access is served no longer. */
  async #settle(delivery: Delivery): Promise<boolean> {
    const [{ deliveryId, agentMemberId }, { log }] = [delivery, this.options];
    const workspace = this.#agents.get(agentMemberId);
    if (!workspace) {
      log(`${deliveryId} waits for a daemon with the token of ${agentMemberId}`);
      return false;
    }
    try {
      await this.#handle(workspace, delivery);
      return true;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === "delivery_gone") return true;
      log(`${deliveryId} is left for the next start`, error);
      if (error.status < 500) this.#agents.delete(agentMemberId);
      if (!this.#agents.size) throw error;
      return false;
    }
  }

  async #handle(workspace: WorkspaceClient, delivery: Delivery): Promise<void> {
    const [{ attempts, retryPauseMs, log }, { signal }] = [this.options, this.#ending];
    const [begun, unfinished] = [delivery.attempts ?? 0, new Set<string>()];
    let [isDone, pause] = [false, retryPauseMs];
    for (let attempt = begun + 1; attempt <= attempts; attempt++) {
      const work = () =>
        this.#slots.run(() => this.#attempt(workspace, delivery, attempt, unfinished));
      isDone = await (begun >= SUSPECT_AFTER ? this.#suspects.run(work) : work());
      if (isDone || attempt === attempts) break;
      await new Sleepers().sleep(pause, signal);
      pause = Math.min(LONGEST_PAUSE_MS, 2 * pause);
    }
    if (begun >= attempts) {
      // The last attempt died with its process.
      const { answer } = await workspace.beginAttempt(delivery, begun, 0, { signal });
      if (answer) unfinished.add(answer.messageId);
    }
    for (const messageId of unfinished) {
      const message = { scopeId: delivery.scopeId, messageId };
      await workspace.finish(message, { state: "failed" }, { signal }).catch((error) => {
        if (!(error instanceof ApiError)) throw error; // Else it has ended some other way.
      });
    }
    if (isDone) return;
    log(`${delivery.deliveryId} is set aside`);
    await workspace.setAside(delivery, { signal });
  }

  async #attempt(
    workspace: WorkspaceClient,
    delivery: Delivery,
    attempt: number,
    unfinished: Set<string>,
  ): Promise<boolean> {
    const [{ history, timeLimitMs, log }, { signal }] = [this.options, this.#ending];
    const begun = await workspace
      .beginAttempt(delivery, attempt, history, { signal })
      .catch((error) => {
        if (!(error instanceof ApiError) || error.status < 500) throw error;
        log(`attempt ${attempt} at ${delivery.deliveryId} could not begin`, error);
      });
    if (!begun) return false;
    if (begun.answer?.state === "stopped") return true;
    if (begun.answer?.state === "streaming") unfinished.add(begun.answer.messageId);
    try {
      signal.throwIfAborted();
      const turn = new Turn(workspace, delivery, begun, attempt, unfinished);
      await turn.run(this.handler, timeLimitMs, signal);
      return true;
    } catch (error) {
      signal.throwIfAborted();
      log(`attempt ${attempt} at ${delivery.deliveryId} failed`, error);
      return false;
    }
  }
}
