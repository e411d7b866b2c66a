import type { Signal } from "@preact/signals";
import type { Scope } from "agentteam-client";
import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { act } from "../state/notices.js";
import { pictureAddress } from "../state/pictures.js";
import { initials } from "../text.js";
import { t } from "../words/index.js";
import { useChat } from "./context.js";

const ICONS = {
  at: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM16 8v5a2.5 2.5 0 0 0 5 0v-1a9 9 0 1 0-4 7.5",
  back: "M15 5l-7 7 7 7",
  bell: "M6 17V11a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21.5h4",
  browse: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM15.5 8.5l-2 5-5 2 2-5z",
  check: "M3 13l4 4 9-10M13 17l9-10",
  clip: "M19 11.5l-7.5 7.5a4.6 4.6 0 0 1-6.5-6.5l8-8a3.1 3.1 0 0 1 4.4 4.4l-8 8a1.5 1.5 0 0 1-2.2-2.2L14.5 7.5",
  close: "M6 6l12 12M18 6L6 18",
  down: "M12 5v14M6 13l6 6 6-6",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  hash: "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
  invite: "M10 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM3 20c1-6 13-6 14 0M19 8v6M16 11h6",
  link: "M10 14a4 4 0 0 0 5.7 0l3.5-3.5a4 4 0 0 0-5.7-5.7L12 6.3M14 10a4 4 0 0 0-5.7 0l-3.5 3.5a4 4 0 0 0 5.7 5.7l1.5-1.5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  muted: "M6 17V11a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21.5h4M3 3l18 18",
  people:
    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2 20c1-6.5 13-6.5 14 0M16 5.5c3 1 3 5 0 6M18 15c2 .7 3.5 2.3 4 5",
  pin: "M8 4h8M9.5 4v6L6 15h12l-3.5-5V4M12 15v6",
  plus: "M12 5v14M5 12h14",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  send: "M12 19V5M6 11l6-6 6 6",
  sliders:
    "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  smile: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8.5 14.5c2 2.3 5 2.3 7 0M9 9.5v.5M15 9.5v.5",
  thread: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12.5h5",
  trash: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  warning: "M12 4l9.5 16h-19zM12 10v5M12 17.5v.1",
};
const HUES = 12;
export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** A failure is reported. */
  onClick(): unknown;
  pressed?: boolean;
  class?: string;
}

export function IconButton({ icon, label, onClick, pressed, class: more }: IconButtonProps) {
  return (
    <button
      type="button"
      class={classes("icon-button", more)}
      aria-label={label}
      aria-pressed={pressed}
      title={label}
      onClick={() => act(onClick)}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Avatar({ name, picture }: { name: string; picture?: string }) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 997, 0);
  return (
    <span class={`avatar hue-${hue % HUES}`} aria-hidden="true">
      {picture ? <img src={picture} alt="" /> : initials(name)}
    </span>
  );
}

export function MemberAvatar({ memberId }: { memberId: string }) {
  const { api, directory } = useChat();
  const picture = pictureAddress(directory.get(memberId)?.pictureId, () =>
    api.memberPicture(memberId),
  );
  return <Avatar name={directory.nameOf(memberId)} picture={picture} />;
}

export function Dot() {
  return <span class="dot" role="img" aria-label={t("Unread")} />;
}

export function ScopeMark({ scope }: { scope: Scope }) {
  const chat = useChat();
  const [peer = "", ...others] = chat.peersIn(scope);
  if (scope.type === "dm" && !others.length) return <MemberAvatar memberId={peer} />;
  const channel = scope.visibility === "public" ? "hash" : "lock";
  const name = ({ channel, dm: "people", thread: "thread" } as const)[scope.type];
  return (
    <span class="mark">
      <Icon name={name} />
    </span>
  );
}

export function Empty(props: { title: string; text?: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h3>{props.title}</h3>
      {props.text && <p>{props.text}</p>}
      {props.children}
    </div>
  );
}

export function Failure({ text }: { text: string }) {
  return text ? (
    <p class="failure" role="alert">
      {text}
    </p>
  ) : null;
}

type FieldProps = Omit<InputHTMLAttributes, "value"> & { label: string; value: Signal<string> };

/** A labelled line of text, kept in a signal. */
export function Field({ label, value, ...attributes }: FieldProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        autocomplete="off"
        {...(attributes as object)}
        value={value.value}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
      />
    </label>
  );
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
