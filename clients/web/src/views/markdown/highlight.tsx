/** Loaded when the first block of code that names its language is shown. */
import dockerfile from "highlight.js/lib/languages/dockerfile";
import { common, createLowlight } from "lowlight";
import type { ComponentChildren } from "preact";

const lowlight = createLowlight({ ...common, dockerfile });
lowlight.registerAlias({ sql: ["mysql", "postgresql", "psql", "sqlite"], python: "python3" });
type Tree = ReturnType<typeof lowlight.highlight>["children"];

export function highlight(
  language: string,
  code: string,
  show: (text: string) => ComponentChildren,
) {
  const draw = (tree: Tree): ComponentChildren =>
    tree.map((node) => {
      if (node.type === "text") return show(node.value);
      if (node.type !== "element") return null;
      return (
        <span class={(node.properties.className as string[]).join(" ")}>{draw(node.children)}</span>
      );
    });
  return lowlight.registered(language)
    ? draw(lowlight.highlight(language, code).children)
    : show(code);
}
