import { useSignal } from "@preact/signals";
import type { ComponentChildren, RefObject } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import {
  ambiguousName,
  bodyOf,
  changed,
  nameBeingTyped,
  nameKey,
  picked,
  suggested,
  type Writing,
} from "../../mentioning.js";
import { act, explain, report } from "../../state/notices.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Failure, IconButton } from "../parts.js";
import { type Mentionable, mentionable, Suggestions } from "./suggestions.js";

const MAX_CHARACTERS = 40_000;
const MAX_SUGGESTIONS = 6;
const TOUCH_ONLY = matchMedia("(hover: none) and (pointer: coarse)");

interface BoxProps {
  field: RefObject<HTMLTextAreaElement | null>;
  label: string;
  verb: string;
  /** A function, since keys can come faster than the box is drawn. */
  writing(): Writing;
  isReady: boolean;
  onChange(writing: Writing): void;
  /** What it throws is shown under the box, or reported if the box has gone. */
  onSubmit(body: string): unknown;
  onCancel?(): void;
  onArrowUp?(): void;
  /** Shown in the box, above the text. */
  children?: ComponentChildren;
  buttons?: ComponentChildren;
}

/** The box for writing or editing. It shows `@Name` and submits `<@memberId>`. */
export function Box(props: BoxProps) {
  const { field, label, writing, onChange } = props;
  const [chat, listId, failure] = [useChat(), useId(), useSignal("")];
  /** Where the caret was after the last typing, and the option that the arrows have moved to. */
  const asking = useSignal<{ caret: number; choice?: number } | undefined>(undefined);
  const { text } = writing();
  useLayoutEffect(() => fit(field.current), [text]);
  useLayoutEffect(() => {
    failure.value = "";
  }, [props.isReady]);

  const offer = () => {
    const { caret = 0, choice } = asking.value ?? {};
    const typed = nameBeingTyped(writing(), caret);
    const people = typed === undefined ? [] : suggested(mentionable(chat), typed);
    return { caret, choice, typed: typed ?? "", people: people.slice(0, MAX_SUGGESTIONS) };
  };
  const stopAsking = () => {
    asking.value = undefined;
  };
  const pick = (person: Mentionable) => {
    const { caret, typed } = offer();
    const start = caret - typed.length - 1;
    field.current?.setRangeText(`@${person.name} `, start, caret, "end");
    onChange(picked(writing(), start, caret, person));
    stopAsking();
  };
  const submit = async () => {
    stopAsking();
    const body = bodyOf(writing(), mentionable(chat)).trimEnd();
    const count = [...body].length - MAX_CHARACTERS;
    failure.value =
      count > 0 ? t("This is {count} characters too long for one message.", { count }) : "";
    try {
      if (count <= 0) await props.onSubmit(body);
    } catch (error) {
      if (field.current) failure.value = explain(error);
      else report(error);
    }
  };

  const actionFor = ({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined => {
    const { caret, choice, typed, people } = offer();
    const chosen = people[choice ?? 0];
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (chosen && step) {
      return () => {
        asking.value = { caret, choice: ((choice ?? 0) + step + people.length) % people.length };
      };
    }
    if (chosen && key === "Escape") return stopAsking;
    const bearers = people.filter(({ name }) => nameKey(name) === nameKey(typed));
    const isTypedInFull = choice === undefined && bearers.length === 1;
    const picks = key === "Tab" || (key === "Enter" && !isTypedInFull);
    if (chosen && picks && !shiftKey) return () => pick(chosen);
    // An on-screen keyboard has no Shift+Enter, so there Enter is the line break.
    if (key === "Enter" && !shiftKey && !TOUCH_ONLY.matches) return submit;
    if (key === "ArrowUp" && !writing().text) return props.onArrowUp;
    return key === "Escape" ? props.onCancel : undefined;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = event.altKey ? undefined : actionFor(event);
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      void act(action);
    } else if (/^(Arrow|Home|End)/.test(event.key)) stopAsking();
  };
  const onInput = ({ value, selectionEnd: caret }: HTMLTextAreaElement) => {
    void act(() => onChange(changed(writing(), value, caret)));
    [asking.value, failure.value] = [{ caret }, ""];
    if (nameBeingTyped(writing(), caret) === "") chat.listPeople();
  };

  const { people, choice = 0 } = offer();
  const isOffering = people.length > 0;
  const name = !isOffering && /[@＠]/.test(text) && ambiguousName(writing(), mentionable(chat));
  return (
    <div class="composer">
      {isOffering && <Suggestions id={listId} people={people} choice={choice} onPick={pick} />}
      <div class="box">
        {props.children}
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          autocomplete="off"
          aria-label={label}
          aria-controls={isOffering ? listId : undefined}
          aria-activedescendant={isOffering ? `${listId}-${choice}` : undefined}
          placeholder={label}
          value={text}
          onInput={(event) => onInput(event.currentTarget)}
          onKeyDown={onKeyDown}
          onMouseDown={stopAsking}
          onBlur={stopAsking}
        />
        {props.buttons}
        <IconButton
          class={props.isReady ? "ready" : ""}
          icon="send"
          label={props.verb}
          onClick={() => {
            field.current?.focus();
            return submit();
          }}
        />
      </div>
      {name && (
        <p class="hint" role="status">
          {t("Several are named {name}. Pick one from the list to mention them.", { name })}
        </p>
      )}
      <Failure text={failure.value} />
    </div>
  );
}

export function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.setSelectionRange(field.value.length, field.value.length);
  field?.focus();
}

function fit(field: HTMLTextAreaElement | null): void {
  if (!field) return;
  field.style.height = "";
  if (field.value && field.clientWidth) field.style.height = `${field.scrollHeight}px`;
}
