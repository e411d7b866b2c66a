import { signal } from "@preact/signals";
import { kept } from "./storage.js";

/** Kept values of one kind, by key, as every tab sees them. Each is stored apart, so that tabs which
 * write at once lose nothing. */
export class Shelf<Value> {
  readonly #values = signal<ReadonlyMap<string, Value>>(new Map());

  constructor(readonly prefix: string) {}

  /** Once the user is known. */
  open(): void {
    const read = (name: string) => this.#show(name.slice(this.prefix.length), kept.get(name));
    kept.names(this.prefix).forEach(read);
    kept.watch(this.prefix, read);
  }

  get all(): ReadonlyMap<string, Value> {
    return this.#values.value;
  }

  /** `undefined` removes it. Throws, and changes nothing, if the browser has no room. */
  set(key: string, value: Value | undefined): void {
    kept.set(this.prefix + key, value);
    this.#show(key, value);
  }

  /** Changes what is stored now, which another tab may just have removed. */
  update(key: string, change: (value: Value) => Value): void {
    const value = kept.get<Value>(this.prefix + key);
    this.set(key, value && change(value));
  }

  #show(key: string, value: Value | undefined): void {
    const values = new Map(this.#values.peek());
    if (value === undefined) values.delete(key);
    else values.set(key, value);
    this.#values.value = values;
  }
}
