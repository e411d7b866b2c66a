import { backoffMs, Sleepers } from "./backoff.js";
import { StreamEnded } from "./errors.js";
import { FrameSocket } from "./socket.js";
import type { Delivery, Schemas } from "./types.js";
import type { WorkspaceClient } from "./workspace.js";

export interface DaemonOptions {
  /** For the server's version gate. */
  version: string;
  /** Ends the loop. */
  signal?: AbortSignal;
  onConnected?(machineId: string): unknown;
  /** The loop tries again by itself. */
  onDisconnected?(): void;
}

const FIRST_FINAL_CLOSE_CODE = 4400;
const PING_MS = 30_000;
const STEADY_MS = 5_000;
const REMEMBERED_DELIVERIES = 2_000;
const REFUSALS: Record<number, [string, string]> = {
  401: ["unauthenticated", "the machine's token is not valid"],
  403: ["forbidden", "this socket needs a machine's token"],
  404: ["not_found", "the machine is not in this workspace"],
};

type Socket = FrameSocket<Schemas["DaemonServerFrame"], Schemas["DaemonClientFrame"]>;

/** A machine's socket. It yields each delivery once, however often a new connection repeats it. */
export class Daemon {
  readonly #unacked = new Set<string>();
  readonly #acked = new Set<string>();
  #socket: Socket | undefined;

  constructor(
    readonly workspace: WorkspaceClient,
    readonly options: DaemonOptions & { window?: number },
  ) {}

  async *deliveries(): AsyncGenerator<Delivery> {
    const { signal, onDisconnected } = this.options;
    for (let failures = 0; !signal?.aborted; failures++) {
      const [socket, openedAt] = [await this.#open(), Date.now()];
      const close = () => socket.close();
      const pings = setInterval(() => socket.send({ kind: "ping" }), PING_MS);
      signal?.addEventListener("abort", close);
      try {
        yield* this.#read(socket);
      } finally {
        signal?.removeEventListener("abort", close);
        clearInterval(pings);
        close();
      }
      if (signal?.aborted) return;
      onDisconnected?.();
      if (socket.wasAccepted && Date.now() - openedAt > STEADY_MS) failures = 0;
      await new Sleepers().sleep(backoffMs(failures), signal);
    }
  }

  ack({ deliveryId }: Delivery): void {
    this.#unacked.delete(deliveryId);
    this.#acked.add(deliveryId);
    for (const oldest of this.#acked) {
      if (this.#acked.size <= REMEMBERED_DELIVERIES) break;
      this.#acked.delete(oldest);
    }
    this.#socket?.send({ kind: "ack", deliveryId });
  }

  async #open(): Promise<Socket> {
    const { client, workspaceId } = this.workspace;
    if (!client.Socket)
      throw new TypeError('there is no WebSocket: import "agentteam-client/node"');
    const path = { workspaceId };
    const url = client.address("/api/v1/workspaces/{workspaceId}/daemon/stream", { path });
    const { version: daemonVersion, window } = this.options;
    const ready = { kind: "ready", daemonVersion, window } as const;
    this.#socket = new FrameSocket(client.Socket, url, await client.token(), ready) as Socket;
    return this.#socket;
  }

  async *#read(socket: Socket): AsyncGenerator<Delivery> {
    const { signal, onConnected } = this.options;
    let lastError: string | undefined;
    while (!signal?.aborted) {
      const frame = await socket.next();
      if (!frame) break;
      lastError = frame.kind === "error" ? frame.message : undefined;
      if (frame.kind === "ready.ok") await onConnected?.(frame.machineId);
      if (frame.kind !== "delivery" || this.#unacked.has(frame.deliveryId)) continue;
      if (this.#acked.has(frame.deliveryId)) {
        this.ack(frame); // Only its ack was lost.
      } else {
        this.#unacked.add(frame.deliveryId);
        yield frame;
      }
    }
    const { closing, refusedWith = 0 } = socket;
    if (closing && closing.code >= FIRST_FINAL_CLOSE_CODE) {
      throw new StreamEnded(closing.reason || `closed_${closing.code}`, lastError);
    }
    const refusal = REFUSALS[refusedWith];
    if (refusal) throw new StreamEnded(...refusal);
  }
}
