import type { Scope } from "agentteam-client";
import type { Chat } from "../chat.js";
import { type Child, classes, h } from "../dom.js";
import { initials, pieces } from "../text.js";

const ICONS = {
  back: "M15 5l-7 7 7 7",
  bell: "M6 17V11a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21.5h4",
  browse: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM15.5 8.5l-2 5-5 2 2-5z",
  check: "M3 13l4 4 9-10M13 17l9-10",
  close: "M6 6l12 12M18 6L6 18",
  down: "M12 5v14M6 13l6 6 6-6",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  hash: "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
  invite: "M10 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM3 20c1-6 13-6 14 0M19 8v6M16 11h6",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  muted: "M6 17V11a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21.5h4M3 3l18 18",
  people:
    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2 20c1-6.5 13-6.5 14 0M16 5.5c3 1 3 5 0 6M18 15c2 .7 3.5 2.3 4 5",
  pin: "M8 4h8M9.5 4v6L6 15h12l-3.5-5V4M12 15v6",
  plus: "M12 5v14M5 12h14",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  send: "M12 19V5M6 11l6-6 6 6",
  smile: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8.5 14.5c2 2.3 5 2.3 7 0M9 9.5v.5M15 9.5v.5",
  thread: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12.5h5",
  trash: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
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
  onclick(): unknown;
  pressed?: boolean;
  class?: string;
}

export function IconButton({ icon, label, onclick, pressed, class: more }: IconButtonProps) {
  return (
    <button
      type="button"
      class={classes("icon-button", more)}
      aria-label={label}
      aria-pressed={pressed}
      title={label}
      onclick={onclick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Avatar({ name }: { name: string }) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 997, 0);
  return (
    <span class={`avatar hue-${hue % HUES}`} aria-hidden="true">
      {initials(name)}
    </span>
  );
}

export function Dot() {
  return <span class="dot" role="img" aria-label="Unread" />;
}

export function ScopeMark({ chat, scope }: { chat: Chat; scope: Scope }) {
  const [peer = "", ...others] = chat.peersIn(scope);
  if (scope.type === "dm" && !others.length) return <Avatar name={chat.directory.nameOf(peer)} />;
  const channel = scope.visibility === "public" ? "hash" : "lock";
  const name = ({ channel, dm: "people", thread: "thread" } as const)[scope.type];
  return (
    <span class="mark">
      <Icon name={name} />
    </span>
  );
}

export function Body({ chat, body }: { chat: Chat; body: string }) {
  const parts = pieces(body).map(({ kind, text }): Child => {
    if (kind === "code") return <code>{text}</code>;
    if (kind === "block") return <pre>{text}</pre>;
    if (kind === "link") {
      return (
        <a href={text} target="_blank" rel="noopener noreferrer">
          {text}
        </a>
      );
    }
    if (kind === "text") return text;
    const style = classes("mention", text === chat.state.memberId && "me");
    return <bdi class={style}>@{chat.directory.nameOf(text)}</bdi>;
  });
  return (
    <div class="body" dir="auto">
      {parts}
    </div>
  );
}

export function Empty({ title, text, more }: { title: string; text?: string; more?: Child }) {
  return (
    <div class="empty">
      <h3>{title}</h3>
      {text && <p>{text}</p>}
      {more}
    </div>
  );
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}
