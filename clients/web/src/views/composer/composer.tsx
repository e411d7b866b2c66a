import type { Target } from "../../state/chat.js";
import { act } from "../../state/notices.js";
import { useChat } from "../context.js";

export interface ComposerProps {
  target: Target;
  label: string;
  /** A message has been queued. */
  onSent?(): void;
  onTyping?(): void;
  /** ↑ in the empty box. */
  onEditLast?(): void;
}

export function Composer({ target, label }: ComposerProps) {
  const { api } = useChat();
  return (
    <textarea
      aria-label={label}
      onKeyDown={({ key, currentTarget }) =>
        key === "Enter" && act(() => api.send(target.scopeId, currentTarget.value))
      }
    />
  );
}
