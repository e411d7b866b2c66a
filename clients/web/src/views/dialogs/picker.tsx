import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { matches } from "../../text.js";
import { t } from "../../words/index.js";
import { Field } from "../parts.js";

export const MAX_LISTED = 100;

interface PickerProps {
  label: string;
  options: { id: string; text: string; view: ComponentChildren }[];
  chosen: Signal<string[]>;
  /** Shown if there are no options at all. */
  none: ComponentChildren;
}

/** A list to tick, with a filter. Enter in it ticks, and never submits the form around it. */
export function Picker({ label, options, chosen, none }: PickerProps) {
  const [filter, list] = [useSignal(""), useRef<HTMLDivElement>(null)];
  const typed = filter.value.trim();
  const isChosen = (id: string) => chosen.value.includes(id);
  const found = options.filter(({ text }) => matches(text, typed));
  const listed =
    options.length > found.length || found.length > MAX_LISTED
      ? [...new Set([...found.slice(0, MAX_LISTED), ...options.filter(({ id }) => isChosen(id))])]
      : found;
  const toggle = (id: string) => {
    chosen.value = isChosen(id)
      ? chosen.value.filter((other) => other !== id)
      : [...chosen.value, id];
  };
  const onEnter = (work: () => void) => (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    work();
  };
  const takeMatch = () => {
    const [only, ...others] = found;
    if (!typed || !only) return;
    if (others.length) return list.current?.querySelector("input")?.focus();
    if (!isChosen(only.id)) toggle(only.id);
    filter.value = "";
  };
  return (
    <>
      <Field
        label={label}
        value={filter}
        type="search"
        placeholder={t("Filter by name")}
        onKeyDown={onEnter(takeMatch)}
      />
      <div class="list" ref={list}>
        {!found.length &&
          (typed && options.length ? <p class="quiet">{t("Nothing has that name.")}</p> : none)}
        {listed.map(({ id, view }) => (
          <label key={id} class="item">
            <input
              type="checkbox"
              checked={isChosen(id)}
              onChange={() => toggle(id)}
              onKeyDown={onEnter(() => toggle(id))}
            />
            {view}
          </label>
        ))}
        {found.length > MAX_LISTED && <p class="quiet">{t("Type a name to see the others.")}</p>}
      </div>
    </>
  );
}
