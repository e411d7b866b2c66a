import { backoffMs, Sleepers } from "./backoff.js";
import { type CursorStorage, MemoryStorage, type Position, SavedPosition } from "./cursors.js";
import { ApiError, isTemporary, StreamEnded } from "./errors.js";
import { FrameSocket } from "./socket.js";
import type { Delta, Schemas, Snapshot, StreamEvent } from "./types.js";
import type { WorkspaceClient } from "./workspace.js";

export type StreamStatus = "connecting" | "connected" | "reconnecting" | "ended";

export interface StreamOptions {
  /** Names this device's checkpoint on the server. No two running clients may share one. */
  clientId: string;
  /** Where the cursor is kept between runs. Without it a run starts at the server's checkpoint. */
  storage?: CursorStorage;
  /** For a client that keeps no state between runs: always begin with a snapshot. */
  coldStart?: boolean;
  snapshot?: {
    limitScopes?: number;
    limitMessages?: number;
    advanceStreamCursor?: boolean;
    source?: "web" | "desktop" | "miniapp";
  };
  /** Replace everything known with this. Events from before it will not come. */
  onSnapshot?(snapshot: Snapshot): unknown;
  /** Awaited, one event at a time. If it throws, the run fails and the event comes again. */
  onEvent(event: StreamEvent): unknown;
  /** Text appended to a streaming message. One may be lost: the next one's offset shows it. */
  onDelta?(delta: Delta): unknown;
  /** Agents whose status has changed, by member id. It comes only while `show` names a scope. */
  onAgentStatus?(statuses: Schemas["AgentStatuses"]["statuses"]): void;
  onHello?(hello: Schemas["Hello"]): unknown;
  onStatus?(status: StreamStatus): void;
  /** The server refused a frame, such as typing in a scope that has just been archived. */
  onRefusal?(refusal: Schemas["ErrorFrame"]): void;
}

const FIRST_FINAL_CLOSE_CODE = 4400;
const ACK_DELAY_MS = 200;
const STEADY_MS = 5_000;
const TYPING_REPEAT_MS = 3_000;
const REMEMBERED_EVENT_IDS = 2_000;

/** Follows a workspace across lost connections and restarts. */
export class EventStream {
  readonly #api: WorkspaceClient;
  readonly #options: StreamOptions;
  readonly #saved: SavedPosition;
  readonly #stopping = new AbortController();
  readonly #sleepers = new Sleepers();
  readonly #seenIds = new Set<string>();
  readonly #shownScopes = new Set<string>();
  #position: Position | null = null;
  #cursorToCheck: string | undefined;
  #needsSnapshot = false;
  #handledSeq = 0;
  #isHandling = false;
  #failures = 0;
  #socket: FrameSocket | undefined;
  #dueAck: Schemas["Ack"] | undefined;
  #ackTimer: ReturnType<typeof setTimeout> | undefined;
  #typed = { scopeId: "", at: 0 };

  constructor(api: WorkspaceClient, options: StreamOptions) {
    this.#api = api;
    this.#options = options;
    const storage = options.storage ?? new MemoryStorage();
    this.#saved = new SavedPosition(storage, api.client.url, api.workspaceId, options.clientId);
  }

  /** Aborted by `stop`. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Resolves after `stop`. Rejects with `StreamEnded`, or with what a handler threw. */
  async run(): Promise<void> {
    this.#options.onStatus?.("connecting");
    try {
      this.#position = await this.#saved.load();
      this.#cursorToCheck = this.#position?.inBatch?.end;
      this.#needsSnapshot = this.#options.coldStart ?? false;
      while (!this.signal.aborted) {
        const setback = this.#needsSnapshot ? await this.#loadSnapshot() : await this.#connect();
        if (!setback || this.signal.aborted) continue;
        this.#options.onStatus?.("reconnecting");
        await this.#sleepers.sleep(backoffMs(this.#failures++, setback.cause), this.signal);
      }
    } catch (error) {
      if (error !== this.signal.reason) throw error;
    } finally {
      this.#options.onStatus?.("ended");
    }
  }

  /** An event that is being handled is still saved and acked. */
  stop(): void {
    this.#stopping.abort();
    if (!this.#isHandling) this.#hangUp();
  }

  /** Drop the connection and try again without the usual wait: the network has changed. */
  reconnect(): void {
    this.#failures = 0;
    this.#socket?.close();
    this.#sleepers.wake();
  }

  /** Safe to call on every keystroke. */
  typing(scopeId: string): void {
    if (scopeId === this.#typed.scopeId && Date.now() - this.#typed.at < TYPING_REPEAT_MS) return;
    this.#typed = { scopeId, at: Date.now() };
    this.#socket?.send({ kind: "typing", scopeId });
  }

  /** Say which scopes are on screen, to get their presence and, for those that the member has
   * not joined, their changes. It holds across reconnections. */
  show(scopeIds: string[]): void {
    for (const scopeId of this.#shownScopes) {
      if (scopeIds.includes(scopeId)) continue;
      this.#shownScopes.delete(scopeId);
      this.#socket?.send({ kind: "unsubscribeVisibleScope", scopeId });
    }
    for (const scopeId of scopeIds) {
      if (this.#shownScopes.has(scopeId)) continue;
      this.#shownScopes.add(scopeId);
      this.#socket?.send({ kind: "subscribeVisibleScope", scopeId });
    }
  }

  isShown(scopeId: string): boolean {
    return this.#shownScopes.has(scopeId);
  }

  /** The need lasts until one has been handled: a lost answer may have moved the checkpoint. */
  async #loadSnapshot(): Promise<Setback | null> {
    let snapshot: Snapshot;
    try {
      snapshot = await this.#fetchSnapshot(this.#options.snapshot);
    } catch (error) {
      return asSetback(error);
    }
    await this.#options.onSnapshot?.(snapshot);
    await this.#moveTo({ generation: snapshot.cursorGeneration, cursor: snapshot.streamCursor });
    this.#seenIds.clear();
    this.#cursorToCheck = undefined;
    this.#needsSnapshot = false;
    return null;
  }

  #fetchSnapshot(query: StreamOptions["snapshot"]): Promise<Snapshot> {
    const { clientId } = this.#options;
    return this.#api.snapshot({ ...query, clientId }, { signal: this.signal, retryForMs: 0 });
  }

  async #connect(): Promise<Setback | null> {
    const { client, workspaceId } = this.#api;
    const { Socket } = client;
    if (!Socket) throw new TypeError('there is no WebSocket: import "agentteam-client/node"');
    const url = client.address("/api/v1/workspaces/{workspaceId}/events/stream", {
      path: { workspaceId },
      query: {
        clientId: this.#options.clientId,
        cursor: this.#cursorToCheck ?? (this.#position?.cursor || undefined),
        batch: true,
      },
    });
    let socket: FrameSocket;
    try {
      const token = await client.token();
      if (this.signal.aborted) return null;
      socket = new FrameSocket(Socket, url, token);
    } catch (error) {
      await this.#askWhyRefused();
      return asSetback(error);
    }
    this.#socket = socket;
    const [openedAt, isCheck] = [Date.now(), this.#cursorToCheck !== undefined];
    try {
      await this.#read(socket);
    } finally {
      this.#isHandling = false;
      this.#hangUp();
    }
    if (this.signal.aborted) return null;
    if (socket.closing && socket.closing.code >= FIRST_FINAL_CLOSE_CODE) {
      throw new StreamEnded(socket.closing.reason || `closed_${socket.closing.code}`);
    }
    if (!socket.wasAccepted) return this.#askWhyRefused();
    if (isCheck && !this.#cursorToCheck) return null;
    if (Date.now() - openedAt > STEADY_MS) this.#failures = 0;
    // Only a snapshot that keeps being demanded is worth waiting for.
    return this.#needsSnapshot && this.#failures++ === 0 ? null : {};
  }

  /** A browser hides the answer to a refused handshake, so the same question goes over HTTP. */
  #askWhyRefused(): Promise<Setback> {
    return this.#fetchSnapshot({ limitScopes: 1, limitMessages: 0 }).then(() => ({}), asSetback);
  }

  async #read(socket: FrameSocket): Promise<void> {
    let generation = "";
    while (!this.signal.aborted) {
      this.#isHandling = false;
      const frame = await socket.next();
      if (!frame || this.signal.aborted) return;
      this.#isHandling = true;
      if (frame.kind === "hello") {
        if (this.#cursorToCheck) {
          this.#cursorToCheck = undefined;
          return;
        }
        generation = frame.cursorGeneration;
        this.#handledSeq = Math.max(frame.resumeFrom, this.#position?.inBatch?.handledSeq ?? 0);
        await this.#greet(socket, frame);
      } else if (frame.kind === "snapshot.required") {
        this.#needsSnapshot = true;
        return;
      } else if (frame.kind === "error") {
        this.#options.onRefusal?.(frame);
      } else if (frame.kind === "agent.status") {
        this.#options.onAgentStatus?.(frame.statuses);
      } else if (frame.kind === "delta") {
        await this.#options.onDelta?.(frame);
      } else if (frame.kind === "event") {
        await this.#handle([frame], generation, frame.cursor);
      } else if (frame.kind === "events") {
        await this.#handle(frame.events, generation, frame.cursor);
      }
    }
  }

  /** `end` is the cursor after the last of the events. */
  async #handle(events: StreamEvent[], generation: string, end?: string): Promise<void> {
    for (const event of events) {
      if (this.signal.aborted) return;
      const { eventSeq, eventId } = event;
      if (eventSeq === undefined || end === undefined) {
        await this.#options.onEvent(event); // It has no place in the stream.
      } else if (eventSeq > this.#handledSeq) {
        if (!this.#seenIds.has(eventId)) await this.#options.onEvent(event);
        this.#handledSeq = eventSeq;
        this.#remember(eventId);
        const [cursor, inBatch] = [this.#position?.cursor ?? "", { handledSeq: eventSeq, end }];
        await this.#moveTo(
          event === events.at(-1) ? { generation, cursor: end } : { generation, cursor, inBatch },
        );
        this.#ackSoon({ kind: "ack", ackedEventSeq: eventSeq, ackedEventId: eventId });
        this.#failures = 0;
      }
    }
  }

  async #greet(socket: FrameSocket, hello: Schemas["Hello"]): Promise<void> {
    // Makes up for an ack that the last connection lost, and gives a new client a checkpoint.
    const ackedEventSeq = hello.resumeFrom;
    if (ackedEventSeq === this.#handledSeq) socket.send({ kind: "ack", ackedEventSeq });
    for (const scopeId of this.#shownScopes) {
      socket.send({ kind: "subscribeVisibleScope", scopeId });
    }
    this.#api.client.retryNow();
    await this.#options.onHello?.(hello);
    this.#options.onStatus?.("connected");
  }

  async #moveTo(position: Position): Promise<void> {
    await this.#saved.save(position);
    this.#position = position;
  }

  #remember(eventId: string): void {
    this.#seenIds.add(eventId);
    for (const oldest of this.#seenIds) {
      if (this.#seenIds.size <= REMEMBERED_EVENT_IDS) break;
      this.#seenIds.delete(oldest);
    }
  }

  #ackSoon(ack: Schemas["Ack"]): void {
    this.#dueAck = ack;
    this.#ackTimer ??= setTimeout(() => this.#flushAck(), ACK_DELAY_MS);
  }

  #hangUp(): void {
    this.#flushAck();
    this.#socket?.close();
  }

  #flushAck(): void {
    clearTimeout(this.#ackTimer);
    if (this.#dueAck) this.#socket?.send(this.#dueAck);
    this.#dueAck = this.#ackTimer = undefined;
  }
}

/** A failure that waiting may cure. */
interface Setback {
  cause?: unknown;
}

function asSetback(error: unknown): Setback {
  if (isTemporary(error)) return { cause: error };
  throw error instanceof ApiError ? new StreamEnded(error.code, error.message) : error;
}
