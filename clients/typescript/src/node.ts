/** The same SDK, with the `ws` package for sockets, a cursor store in a file, and `serve`. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import WebSocket from "ws";
import { Client as BaseClient, type ClientOptions, MemoryStorage } from "./index.js";

export * from "./index.js";
export { type ServeOptions, serve } from "./runtime.js";
export type { Handler, Turn } from "./turn.js";

export class Client extends BaseClient {
  constructor(options: ClientOptions) {
    super({ WebSocket, ...options });
  }
}

/** One JSON file for one process, replaced whole, so that a crash never leaves half of it. */
export class FileStorage extends MemoryStorage {
  constructor(readonly path: string) {
    super();
    mkdirSync(dirname(path), { recursive: true });
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    try {
      this.items = new Map(Object.entries(JSON.parse(text || "{}")));
    } catch (cause) {
      throw new Error(`${path} does not hold cursors; delete it to start anew`, { cause });
    }
  }

  override setItem(key: string, value: string): void {
    super.setItem(key, value);
    this.#write();
  }

  override removeItem(key: string): void {
    super.removeItem(key);
    this.#write();
  }

  #write(): void {
    const draft = `${this.path}.new`;
    writeFileSync(draft, JSON.stringify(Object.fromEntries(this.items)), { mode: 0o600 });
    renameSync(draft, this.path);
  }
}
