import { backoffMs, Sleepers } from "./backoff.js";
import { ApiError, ConnectionError, isTemporary } from "./errors.js";
import { fetchWithProgress } from "./progress.js";
import type { paths } from "./schema.js";
import type { Schemas } from "./types.js";

const MAX_FAULTS = 5;

export type Method = "get" | "post" | "patch" | "delete";
type Json<Content> = { content: { "application/json": Content } };
type PathWith<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: object } ? P : never;
}[keyof paths];

export type Answer<Call> = Call extends { responses: infer All }
  ? All[keyof All] extends Json<infer Content>
    ? Content
    : never
  : never;
export type Query<Call> = Call extends { parameters: { query?: infer Fields } } ? Fields : never;
export type Input<Call> = (Call extends { parameters: infer All } ? All : never) &
  (Call extends { requestBody?: never }
    ? { body?: never }
    : Call extends { requestBody: Json<infer Body> }
      ? { body: Body }
      : Call extends { requestBody?: Json<infer Body> }
        ? { body?: Body }
        : never);

export interface CallOptions {
  signal?: AbortSignal;
  /** How long to repeat a call that fails for a passing reason. A POST is not repeated unless
   * this is given. */
  retryForMs?: number;
}

export interface TransferOptions extends CallOptions {
  /** In a browser, called with the share of the body that has been sent, from 0 to 1. */
  onProgress?(share: number): void;
}

export interface HttpOptions {
  url: string;
  /** A function is asked before every call, so that it can renew a token that expires.
   * Without one, the client can only sign in. */
  token?: string | (() => string | Promise<string>);
  /** The default of `CallOptions.retryForMs`: two minutes. */
  retryForMs?: number;
  /** The limit on one attempt: 30 seconds. */
  timeoutMs?: number;
}

interface LooseInput {
  path?: Record<string, string>;
  query?: object;
  body?: unknown;
}

export class Http {
  /** Without a closing slash. */
  readonly url: string;
  readonly retryForMs: number;
  readonly #options: HttpOptions;
  readonly #sleepers = new Sleepers();

  constructor(options: HttpOptions) {
    if (!/^https?:\/\//i.test(options.url.trim())) {
      throw new TypeError("`url` must start with http:// or https://");
    }
    const { origin, pathname } = new URL(options.url);
    this.url = origin + pathname.replace(/\/+$/, "");
    this.retryForMs = options.retryForMs ?? 120_000;
    this.#options = options;
  }

  async token(): Promise<string> {
    const source = this.#options.token ?? "";
    const token = (typeof source === "string" ? source : await source()).trim();
    if (!/^[!-~]+$/.test(token)) {
      throw new ApiError(401, "unauthenticated", "a token is one word of ASCII characters");
    }
    return token;
  }

  /** Any call in the OpenAPI document, typed by its method and path. */
  async request<M extends Method, P extends PathWith<M>>(
    method: M,
    path: P,
    input: Input<paths[P][M]>,
    { signal, retryForMs = method === "post" ? 0 : this.retryForMs }: CallOptions = {},
  ): Promise<Answer<paths[P][M]>> {
    const { body, ...parameters } = input as LooseInput;
    const url = this.address(path, parameters);
    const attempt = () => this.#attempt(method, url, body, signal);
    return (await this.#retrying(attempt, retryForMs, signal)) as Answer<paths[P][M]>;
  }

  /** A call that sends or gets bytes. It resolves once a successful answer has begun, and has no
   * time limit but `signal`. */
  transfer(
    url: URL,
    init: { method?: string; body?: Blob; headers?: Record<string, string> },
    { signal, retryForMs = this.retryForMs, onProgress }: TransferOptions = {},
  ): Promise<Response> {
    const attempt = async () => {
      const headers = { ...init.headers, authorization: `Bearer ${await this.token()}` };
      let response: Response;
      let text: string;
      try {
        const request = { ...init, headers, signal };
        response = await (onProgress && "XMLHttpRequest" in globalThis
          ? fetchWithProgress(url, request, onProgress)
          : fetch(url, request));
        if (response.ok) return response;
        text = await response.text();
      } catch (cause) {
        throw new ConnectionError(`no answer from ${this.url}`, { cause });
      }
      throw failure(response, text);
    };
    return this.#retrying(attempt, retryForMs, signal);
  }

  async #retrying<T>(attempt: () => Promise<T>, forMs: number, signal?: AbortSignal): Promise<T> {
    const deadline = Date.now() + forMs;
    for (let failures = 0, faults = 0; ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        signal?.throwIfAborted();
        const wait = backoffMs(failures, error);
        // Unlike an outage, a fault in the server may never pass.
        if (error instanceof ApiError && error.status === 500 && ++faults > MAX_FAULTS) throw error;
        if (!isTemporary(error) || Date.now() + wait >= deadline) throw error;
        await this.#sleepers.sleep(wait, signal);
      }
    }
  }

  /** Repeat at once the calls that are waiting to be repeated. */
  retryNow(): void {
    this.#sleepers.wake();
  }

  address(template: string, { path = {}, query = {} }: LooseInput): URL {
    const filled = template.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = path[name] ?? "";
      // A URL would resolve these, and the call would reach another route.
      if (/^\.{0,2}$/.test(value)) throw new TypeError(`\`${name}\` cannot be "${value}"`);
      return encodeURIComponent(value);
    });
    const url = new URL(this.url + filled);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    return url;
  }

  async #attempt(method: Method, url: URL, body: unknown, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const headers: Record<string, string> = {};
    if (this.#options.token !== undefined) headers.authorization = `Bearer ${await this.token()}`;
    if (body !== undefined) headers["content-type"] = "application/json";
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    const timer = setTimeout(abort, this.#options.timeoutMs ?? 30_000);
    signal?.addEventListener("abort", abort);
    const init = { method: method.toUpperCase(), headers, body: JSON.stringify(body) };
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, { ...init, signal: attempt.signal });
      text = await response.text();
    } catch (cause) {
      throw new ConnectionError(`no answer from ${this.url}`, { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
    return interpret(response, text);
  }
}

const hasType = ({ headers }: Response, type: string) =>
  headers.get("content-type")?.startsWith(type);

function interpret(response: Response, text: string): unknown {
  if (response.ok && hasType(response, "application/json")) return JSON.parse(text);
  if (response.ok && hasType(response, "text/plain")) return text;
  throw failure(response, text);
}

function failure(response: Response, text: string): Error {
  const { status, headers } = response;
  const isJson = hasType(response, "application/json");
  const { error }: Partial<Schemas["ErrorAnswer"]> = isJson ? JSON.parse(text) : {};
  const retryAfterMs = 1000 * (Number(headers.get("retry-after")) || 0);
  if (error?.code) return new ApiError(status, error.code, error.message, retryAfterMs);
  if (status === 413)
    return new ApiError(status, "too_large", "a proxy found the request too large");
  // A proxy answers like this while the server behind it restarts.
  return new ConnectionError(`the answer (HTTP ${status}) is not from an AgentTeam server`);
}
