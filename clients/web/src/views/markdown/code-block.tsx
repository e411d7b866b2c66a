import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { act, notify } from "../../state/notices.js";
import { t } from "../../words/index.js";
import { Marked } from "./marked.js";

/** Code that is still being written is coloured once it has rested for this long. */
const REST_MS = 200;
/** Some grammars take quadratic time, so what comes after this stays plain. */
const COLOURED_LENGTH = 10_000;

interface Props {
  code: string;
  language?: string;
  caption?: string;
  /** In place of the coloured code. */
  children?: ComponentChildren;
}

export function CodeBlock({ code, language, caption, children }: Props) {
  const coloured = useColoured(code.slice(0, COLOURED_LENGTH), language);
  const element = useRef<HTMLPreElement>(null);
  const copy = async () => {
    if (element.current && !navigator.clipboard) {
      // Browsers lend the clipboard only over HTTPS.
      getSelection()?.selectAllChildren(element.current);
    } else {
      await navigator.clipboard.writeText(code);
      notify(t("Copied."));
    }
  };
  return (
    <div class="code-block">
      <div class="code-bar">
        <span>{caption}</span>
        <button type="button" aria-label={t("Copy code")} onClick={() => act(copy)}>
          {t("Copy")}
        </button>
      </div>
      <pre ref={element} dir="ltr" tabindex={0}>
        {children ?? [coloured?.nodes, <Marked text={code.slice(coloured?.code.length)} />]}
      </pre>
    </div>
  );
}

/** The start of the code, as far as it has been coloured. */
function useColoured(code: string, language: string | undefined) {
  const [done, setDone] = useState<{ code: string; language: string; nodes: ComponentChildren }>();
  const isFirst = useRef(true);
  useEffect(() => {
    if (!language) return;
    const colour = async () => {
      const { highlight } = await import("./highlight.js");
      setDone({
        code,
        language,
        nodes: highlight(language, code, (text) => <Marked text={text} />),
      });
    };
    // Offline, the code stays plain.
    const timer = setTimeout(() => colour().catch(() => {}), isFirst.current ? 0 : REST_MS);
    isFirst.current = false;
    return () => clearTimeout(timer);
  }, [code, language]);
  return done && done.language === language && code.startsWith(done.code) ? done : undefined;
}
