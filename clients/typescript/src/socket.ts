import type { ClientFrame, ServerFrame } from "./types.js";

/** What the SDK uses of a WebSocket. The browser's class and the `ws` package's both fit. */
export type SocketClass = new (
  url: string,
  protocols: string[],
) => {
  send(text: string): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: Closing) => void): void;
  addEventListener(type: "error", listener: (event: object) => void): void;
  addEventListener(type: "open", listener: () => void): void;
};

export interface Closing {
  code: number;
  reason: string;
}

const PROTOCOLS = ["agentteam.v2", "agentteam.v1"];
const GREETING_MS = 20_000;
/** The server pings every 45 seconds. */
const SILENCE_MS = 100_000;
/** A socket cannot be paused, so one that outruns its handler is closed and opened again later. */
const MAX_UNREAD_EVENTS = 5_000;

interface Frame {
  kind: string;
  events?: unknown[];
}

const eventCount = (frame: Frame) => frame.events?.length ?? 1;

/** One connection, read a frame at a time. It answers pings even while its reader is busy. */
export class FrameSocket<In extends Frame = ServerFrame, Out extends Frame = ClientFrame> {
  closing: Closing | null = null;
  wasAccepted = false;
  /** The HTTP status of a refused handshake. Only the `ws` package tells it. */
  refusedWith: number | undefined;
  readonly #socket: InstanceType<SocketClass>;
  readonly #unread: In[] = [];
  #unreadEvents = 0;
  #watchdog: ReturnType<typeof setTimeout> | undefined;
  #wake = () => {};

  constructor(Socket: SocketClass, url: URL, token: string, firstFrame?: Out) {
    this.#socket = new Socket(url.href.replace(/^http/, "ws"), [...PROTOCOLS, `bearer.${token}`]);
    this.#socket.addEventListener("message", ({ data }) => this.#receive(String(data)));
    this.#socket.addEventListener("close", (closing) => this.#finish(closing));
    this.#socket.addEventListener("open", () => {
      if (firstFrame) this.#socket.send(JSON.stringify(firstFrame));
    });
    // A close follows.
    this.#socket.addEventListener("error", (event) => {
      const status = "message" in event && /response: (\d+)/.exec(String(event.message));
      if (status) this.refusedWith = Number(status[1]);
    });
    this.#expectFrameWithin(GREETING_MS);
  }

  /** Null once the socket is closed and everything it received has been read. */
  async next(): Promise<In | null> {
    while (!this.#unread.length && !this.closing) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    const frame = this.#unread.shift();
    if (frame) this.#unreadEvents -= eventCount(frame);
    return frame ?? null;
  }

  send(frame: Out | { kind: "pong" }): void {
    if (this.wasAccepted && !this.closing) this.#socket.send(JSON.stringify(frame));
  }

  /** Does not wait for the other side, which may be unreachable. */
  close(): void {
    this.#finish({ code: 1000, reason: "" });
    this.#socket.close();
  }

  #receive(text: string): void {
    if (this.closing) return;
    let frame: In;
    try {
      frame = JSON.parse(text);
    } catch {
      this.close();
      return;
    }
    this.wasAccepted = true;
    this.#expectFrameWithin(SILENCE_MS);
    if (frame.kind === "ping") {
      this.send({ kind: "pong" });
    } else {
      this.#unread.push(frame);
      this.#unreadEvents += eventCount(frame);
      if (this.#unreadEvents >= MAX_UNREAD_EVENTS) this.close();
    }
    this.#wake();
  }

  #expectFrameWithin(ms: number): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.close(), ms);
  }

  #finish({ code, reason }: Closing): void {
    clearTimeout(this.#watchdog);
    this.closing ??= { code, reason };
    this.#wake();
  }
}
