/** The three ways to give a file: the button, pasting and dropping. */
import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../words/index.js";
import { IconButton } from "../parts.js";

type OnFiles = (files: File[]) => void;

export function AttachButton({ onFiles }: { onFiles: OnFiles }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon="clip" label={t("Attach files")} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = ""; // So that the same file can be chosen again.
        }}
      />
    </>
  );
}

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");

/** Takes files pasted into the field or dropped on its pane. True while some are held over it. */
export function useGivenFiles(field: RefObject<HTMLElement | null>, onFiles: OnFiles): boolean {
  const isOver = useSignal(false);
  const take = useRef(onFiles);
  take.current = onFiles;
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const isInPane = (target: EventTarget | null) =>
      target instanceof Node && Boolean(field.current?.closest(".pane")?.contains(target));
    const onDrag = (event: DragEvent) => {
      if (!hasFiles(event)) return;
      event.preventDefault(); // Anywhere on the page, or the browser would leave it for the file.
      const over = event.type === "dragleave" ? event.relatedTarget : event.target;
      isOver.value = event.type !== "drop" && isInPane(over);
      if (event.type === "drop" && isInPane(over)) {
        take.current([...(event.dataTransfer?.files ?? [])]);
      }
    };
    const onPaste = (event: ClipboardEvent) => {
      const { files = [], types = [] } = event.clipboardData ?? {};
      // Office programs add a picture of the text that was copied.
      const isRichText = types.includes("text/html") && types.includes("text/plain");
      if (!files.length || isRichText) return;
      event.preventDefault();
      take.current([...files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, options);
    }
    field.current?.addEventListener("paste", onPaste, options);
    return () => listening.abort();
  }, []);
  return isOver.value;
}
