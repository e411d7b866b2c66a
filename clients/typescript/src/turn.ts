import type { Delivery, Message, Schemas } from "./types.js";
import type { WorkspaceClient } from "./workspace.js";
import { type Pieces, type Place, Stopped, storable, unlessSent, Writer } from "./writer.js";

const TYPING_AFTER_MS = 500;
const TYPING_REPEAT_MS = 3_000;

export type Handler = (turn: Turn) => unknown;

/** One attempt at one delivery. A handler may run again after a crash or an error. Its nth `reply`,
 * `ask` or `attach` is stored once. */
export class Turn {
  readonly agentName: string;
  readonly message: Message;
  /** The conversation so far, ending with `message`. */
  readonly history: Schemas["Utterance"][];
  readonly text: string;
  /** Set when someone has answered an `ask`. `message` is then the agent's own question. */
  readonly decision: Schemas["Decision"] | undefined;
  readonly #ending = new AbortController();
  readonly #place: Place;
  #replies = 0;
  #asks = 0;
  #attached = 0;
  #writing = 0;
  #typingDue = 0;

  constructor(
    /** Every other call, as the agent. */
    readonly workspace: WorkspaceClient,
    readonly delivery: Delivery,
    begun: Schemas["Attempt"],
    readonly attempt: number,
    unfinished: Set<string>,
  ) {
    ({ agentName: this.agentName, message: this.message, history: this.history } = begun);
    this.text = begun.history.at(-1)?.text ?? "";
    const isOwn = begun.message.authorMemberId === delivery.agentMemberId;
    this.decision = isOwn ? begun.message.decision : undefined;
    this.#place = { workspace, scopeId: delivery.scopeId, unfinished, signal: this.signal };
  }

  /** Aborted by a Stop, the time limit or the end of the turn. Pass it to the model's client. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** `history` as the `role` and `content` pairs that chat models take. */
  chat(system = ""): { role: "system" | "user" | "assistant"; content: string }[] {
    const said = this.history.map(({ authorMemberId, authorName, text }) =>
      authorMemberId === this.delivery.agentMemberId
        ? { role: "assistant" as const, content: text }
        : { role: "user" as const, content: `${authorName}: ${text}` },
    );
    const chosen = this.message.actions?.find((a) => a.actionId === this.decision?.actionId);
    return [
      ...(system ? [{ role: "system" as const, content: system }] : []),
      ...said,
      ...(chosen ? [{ role: "user" as const, content: chosen.label }] : []),
    ];
  }

  /** Answer where the message was written: with a text, or with pieces as they come. Too long an
   * answer goes on in further messages. After a Stop it throws, and `signal` is aborted. */
  reply(answer: string | Pieces): Promise<void> {
    const key = this.delivery.deliveryId + (this.#replies ? `.${this.#replies}` : "");
    this.#replies++;
    const writer = new Writer(this.#place, key);
    return this.#write(
      typeof answer === "string" ? writer.writeText(answer) : writer.write(answer),
    );
  }

  /** Post a question with a button for each id and label, and return at once. The choice comes to
   * the handler as a new turn, with `decision` set. */
  ask(question: string, actions: Record<string, string>, actorIds?: string[]): Promise<void> {
    const sending = this.workspace.send(this.delivery.scopeId, storable(question), {
      clientMessageId: `${this.delivery.deliveryId}.ask${++this.#asks}`,
      actions: Object.entries(actions).map(([actionId, label]) => ({ actionId, label })),
      actorIds,
      signal: this.signal,
    });
    return this.#write(unlessSent(sending));
  }

  /** Post a file, in a message of its own. */
  async attach(content: Blob, name: string, text = ""): Promise<void> {
    const { workspace, delivery, signal } = this;
    const clientMessageId = `${delivery.deliveryId}.file${++this.#attached}`;
    const { fileId } = await workspace.upload(delivery.scopeId, content, name, { signal });
    const options = { clientMessageId, fileIds: [fileId], signal };
    return this.#write(unlessSent(workspace.send(delivery.scopeId, storable(text), options)));
  }

  /** Resolves once the handler has, or has been stopped. One that ignores `signal` is left behind,
   * and can reply no more. */
  async run(handler: Handler, timeLimitMs: number, shutdown: AbortSignal): Promise<void> {
    const end = (reason: unknown) => this.#ending.abort(reason);
    const onShutdown = () => end(shutdown.reason);
    const limit = Math.min(timeLimitMs, 2 ** 31 - 1); // A longer timer would fire at once.
    const timer = setTimeout(() => end(new Error("the handler ran out of time")), limit);
    const typing = setInterval(() => this.#showTyping(), TYPING_AFTER_MS);
    const aborted = new Promise((_, reject) => {
      this.signal.addEventListener("abort", () => reject(this.signal.reason));
    });
    shutdown.addEventListener("abort", onShutdown);
    try {
      await Promise.race([aborted, (async () => handler(this))()]);
    } catch (error) {
      if (!(this.signal.reason instanceof Stopped)) throw error;
    } finally {
      shutdown.removeEventListener("abort", onShutdown);
      clearTimeout(timer);
      clearInterval(typing);
      end(new Error("the turn is over: await `reply` before the handler returns"));
    }
  }

  async #write(writing: Promise<unknown>): Promise<void> {
    this.#writing++;
    try {
      await writing;
    } catch (error) {
      if (error instanceof Stopped) this.#ending.abort(error);
      throw error;
    } finally {
      this.#writing--;
      this.#typingDue = Date.now() + TYPING_AFTER_MS;
    }
  }

  #showTyping(): void {
    if (this.#writing || Date.now() < this.#typingDue) return;
    this.#typingDue = Date.now() + TYPING_REPEAT_MS;
    this.workspace.typing(this.delivery.scopeId, { signal: this.signal }).catch(() => {});
  }
}
