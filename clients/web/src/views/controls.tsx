import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { act, explain, notify } from "../state/notices.js";
import { t } from "../words/index.js";
import { Failure } from "./parts.js";

interface ActionProps {
  onClick(): unknown;
  children: ComponentChildren;
  /** Where the text alone does not say what it acts on. */
  label?: string;
  class?: string;
}

/** A button that waits for its own request and for no other. A failure is reported. */
export function Action({ onClick, children, label, class: look = "button" }: ActionProps) {
  const isBusy = useSignal(false);
  const run = async ({ detail: clicks }: MouseEvent) => {
    if (isBusy.value || clicks > 1) return;
    isBusy.value = true;
    await act(onClick);
    isBusy.value = false;
  };
  return (
    <button type="button" class={look} aria-label={label} aria-busy={isBusy.value} onClick={run}>
      {children}
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Signal<Value>;
  options: (readonly [value: Value, text: string])[];
}

export function Choice<Value extends string>({ label, value, options }: ChoiceProps<Value>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        value={value.value}
        onChange={(event) => {
          value.value = event.currentTarget.value as Value;
        }}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Check({ label, value }: { label: string; value: Signal<boolean> }) {
  return (
    <label class="row">
      <input
        type="checkbox"
        checked={value.value}
        onChange={(event) => {
          value.value = event.currentTarget.checked;
        }}
      />
      <span class="grow">{label}</span>
    </label>
  );
}

/** Something to copy, such as a link or a token. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const box = useRef<HTMLInputElement>(null);
  const copy = async () => {
    box.current?.select();
    // Only a secure page has a clipboard.
    if (!navigator.clipboard) return notify(t("It is selected: copy it with Ctrl+C or ⌘C."));
    await navigator.clipboard.writeText(text);
    notify(t("Copied."));
  };
  return (
    <div class="field-row">
      <label class="field">
        <span>{label}</span>
        <input
          ref={box}
          readOnly
          autocomplete="off"
          value={text}
          onFocus={() => box.current?.select()}
        />
      </label>
      <Action onClick={copy}>{t("Copy")}</Action>
    </div>
  );
}

export interface Loaded<Value> {
  value: Value | undefined;
  failure: string;
  reload(): Promise<void>;
}

/** Loads as the view appears. The last value stays while `reload` fetches the next. */
export function useLoaded<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [value, failure, turns] = [useSignal<Value>(), useSignal(""), useRef(0)];
  const reload = async () => {
    const turn = ++turns.current;
    try {
      const loaded = await load();
      if (turn === turns.current) [value.value, failure.value] = [loaded, ""];
    } catch (error) {
      if (turn === turns.current) failure.value = explain(error);
    }
  };
  useEffect(() => void reload(), []);
  return { value: value.value, failure: failure.value, reload };
}

/** Says that it is loading, or why it failed, or `none` for an empty list. */
export function Progress({ of, none }: { of: Loaded<unknown>; none?: string }) {
  if (of.failure) {
    return (
      <div class="row">
        <Failure text={of.failure} />
        <Action class="link" onClick={of.reload}>
          {t("Try again")}
        </Action>
      </div>
    );
  }
  if (of.value === undefined) return <p class="quiet">{t("Loading…")}</p>;
  return none && Array.isArray(of.value) && !of.value.length ? <p class="quiet">{none}</p> : null;
}
