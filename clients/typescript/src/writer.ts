/** Writes one answer into as many streamed messages as it needs, however often it is begun.
 *
 * Each message has a `clientMessageId` that every attempt derives alike, so opening it again
 * returns what an earlier attempt left. New text that agrees with that is appended. Otherwise, as
 * a model seldom repeats itself, it is held back and replaces the old text at the end. */
import { Sleepers } from "./backoff.js";
import { ApiError } from "./errors.js";
import type { Message } from "./types.js";
import type { WorkspaceClient } from "./workspace.js";

const MAX_CHARACTERS = 40_000;
/** A message that is continued is at least this long. So a shorter, complete one ends its answer. */
const FULL_CHARACTERS = 38_000;
const PACE_MS = 40;
/** While the source is silent, an empty append this often keeps the stream open and finds a Stop. */
const POLL_MS = 1_000;

export type Pieces = AsyncIterable<string | null | undefined>;

/** Someone has stopped or deleted the answer. */
export class Stopped extends Error {
  override name = "Stopped";
}

/** The server counts code points, where `length` counts UTF-16 units. */
const lengthOf = (text: string) =>
  text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);

function head(text: string, characters: number): string {
  return text.length <= characters
    ? text
    : [...text.slice(0, 2 * characters)].slice(0, characters).join("");
}

export const storable = (text: string) => text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "?");

/** Where the first message ends, if there is more than it can hold: after a line or a word. */
export function splitPoint(text: string): number | null {
  const fitting = head(text, MAX_CHARACTERS);
  if (!text.slice(fitting.length).trim()) return null;
  const least = head(fitting, FULL_CHARACTERS).length;
  const breaks = ["\n", " "].map((mark) => fitting.lastIndexOf(mark) + 1);
  return breaks.find((end) => end > least) ?? fitting.length;
}

/** Null if an earlier attempt sent something else under that `clientMessageId`. */
export async function unlessSent(sending: Promise<Message>): Promise<Message | null> {
  try {
    return await sending;
  } catch (error) {
    if (error instanceof ApiError && error.code === "idempotency_conflict") return null;
    throw error;
  }
}

/** Where an attempt writes. `unfinished` has the id of each message that is left streaming. */
export interface Place {
  workspace: WorkspaceClient;
  scopeId: string;
  unfinished: Set<string>;
  signal: AbortSignal;
}

/** One message of an answer. */
class Part {
  readonly wasComplete: boolean;
  readonly wasContinued: boolean;
  #isOpen: boolean;
  #mayAppend = true;
  #stored: string;

  constructor(
    readonly place: Place,
    readonly message: Message,
  ) {
    if (message.deleted || message.state === "stopped") throw new Stopped("the answer was stopped");
    this.#stored = message.body ?? "";
    this.#isOpen = message.state === "streaming";
    this.wasComplete = message.state === "complete";
    this.wasContinued = this.wasComplete && lengthOf(this.#stored) >= FULL_CHARACTERS;
    if (this.#isOpen) place.unfinished.add(message.messageId);
  }

  async show(text: string): Promise<void> {
    if (!this.#isOpen) return;
    const { workspace, signal } = this.place;
    const agrees = this.#mayAppend && text.startsWith(this.#stored);
    const more = agrees ? text.slice(this.#stored.length) : "";
    try {
      await workspace.append(this.message, lengthOf(this.#stored), more, { signal });
      this.#stored += more;
    } catch (error) {
      if (error instanceof ApiError && error.code === "offset_mismatch") {
        this.#mayAppend = false; // A dead attempt's last append has landed late.
      } else if ((await this.#stateAfter(error)) === "failed") {
        this.#isOpen = false; // It timed out during an outage.
      } else {
        throw new Stopped("the answer was stopped");
      }
    }
  }

  async finish(body: string): Promise<void> {
    const { workspace, signal, unfinished } = this.place;
    try {
      if (!this.wasComplete) await workspace.finish(this.message, { body }, { signal });
      else if (body !== this.#stored) await workspace.edit(this.message, body);
    } catch (error) {
      await this.#stateAfter(error);
      throw new Stopped("the answer was stopped");
    }
    unfinished.delete(this.message.messageId);
  }

  /** Throws the error again unless it says that the message has ended. */
  async #stateAfter(error: unknown): Promise<Message["state"]> {
    const code = error instanceof ApiError ? error.code : "";
    if (code !== "message_finished" && code !== "message_deleted") throw error;
    const { workspace, signal } = this.place;
    return (await workspace.message(this.message, { signal })).state;
  }
}

export class Writer {
  readonly #news = new Sleepers();
  #opened = 0;
  /** What the source has given that is in no finished message. */
  #text = "";
  #hasNews = false;
  #isOver = false;

  constructor(
    readonly place: Place,
    readonly key: string,
  ) {}

  async writeText(given: string): Promise<void> {
    const { workspace, scopeId, signal } = this.place;
    const text = requireText(storable(given));
    const options = { clientMessageId: this.key, signal };
    const fits = lengthOf(text) <= MAX_CHARACTERS;
    if (fits && (await unlessSent(workspace.send(scopeId, text, options)))) return;
    await this.write(whole(text));
  }

  async write(pieces: Pieces): Promise<void> {
    const source = pieces[Symbol.asyncIterator]();
    try {
      const part = await this.#open();
      if (part && (!part.wasComplete || part.wasContinued)) await this.#follow(part, source);
    } finally {
      this.#isOver = true;
      // Not awaited: a generator ends only once the piece that it is waiting for has come.
      source.return?.().catch(() => {});
    }
  }

  async #read(source: AsyncIterator<string | null | undefined>): Promise<void> {
    let half = ""; // A piece may end between the two units of one character.
    for (let count = 1; !this.#isOver; count++) {
      const { done, value } = await source.next();
      const piece = half + (done ? "" : (value ?? ""));
      half = done ? "" : (piece.match(/[\ud800-\udbff]$/)?.[0] ?? "");
      this.#text += storable(piece.slice(0, piece.length - half.length));
      if (done) return;
      if (piece) this.#tell();
      // A source that never waits must not shut out a Stop.
      if (count % 1_000 === 0) await new Promise((resolve) => setTimeout(resolve));
    }
  }

  #tell(): void {
    this.#hasNews = true;
    this.#news.wake();
  }

  async #follow(first: Part, source: AsyncIterator<string | null | undefined>): Promise<void> {
    const { workspace, signal, unfinished } = this.place;
    const pace = new Sleepers();
    let [part, isRead] = [first, false];
    const reading = this.#read(source).finally(() => {
      isRead = true;
      this.#tell();
      pace.wake();
    });
    reading.catch(() => {}); // Thrown below, unless the answer is stopped first.
    for (;;) {
      if (!this.#hasNews) await this.#news.sleep(POLL_MS, signal);
      signal.throwIfAborted();
      const cut = splitPoint(this.#text);
      if (cut !== null) {
        const full = this.#text.slice(0, cut);
        this.#text = this.#text.slice(cut);
        await part.finish(full);
        const following = await this.#open();
        if (!following) throw new Stopped("the answer was stopped");
        part = following;
      } else if (isRead) {
        break;
      } else {
        this.#hasNews = false;
        await part.show(head(this.#text, MAX_CHARACTERS));
        if (!isRead) await pace.sleep(PACE_MS, signal);
      }
    }
    await reading;
    await part.finish(head(requireText(this.#text), MAX_CHARACTERS));
    while (part.wasContinued) {
      const leftOver = await this.#open(); // Of a longer attempt.
      if (!leftOver) break;
      part = leftOver;
      await workspace.delete(part.message);
      unfinished.delete(part.message.messageId);
    }
  }

  async #open(): Promise<Part | null> {
    const { workspace, scopeId, signal } = this.place;
    const clientMessageId = this.#opened ? `${this.key}+${this.#opened}` : this.key;
    this.#opened++;
    const options = { clientMessageId, streaming: true, signal };
    const message = await unlessSent(workspace.send(scopeId, "", options));
    return message && new Part(this.place, message);
  }
}

async function* whole(text: string): Pieces {
  yield text;
}

function requireText(text: string): string {
  if (!text.trim()) throw new TypeError("the answer is blank; to say nothing, do not call `reply`");
  return text;
}
