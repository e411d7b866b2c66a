import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { soughtWords } from "../../markdown/matches.js";
import { CHANNEL } from "../../markdown/mentions.js";
import { type Node, parse, textOf } from "../../markdown/parse.js";
import { useChat } from "../context.js";
import { classes } from "../parts.js";
import { CodeBlock } from "./code-block.js";
import { Marked, SoughtWords } from "./marked.js";

/** A message's headings rank below the page's own. */
const HEADINGS: Record<string, string> = { h1: "h3", h2: "h4", h3: "h5", h4: "h6", h5: "h6" };

/** The words of `search` are marked. */
export function Body({ body, search = "" }: { body: string; search?: string }) {
  const blocks = useMemo(() => parse(body), [body]);
  const words = useMemo(() => soughtWords(search), [search]);
  return (
    <div class="body" dir="auto">
      <SoughtWords.Provider key={search} value={words}>
        {blocks.length ? blocks.map((block) => <Block node={block} />) : body}
      </SoughtWords.Provider>
    </div>
  );
}

/** While an answer streams, only its last block is drawn again. */
function Block({ node }: { node: Node }) {
  return useMemo(() => <Nodes nodes={[node]} />, [JSON.stringify(node)]);
}

function Nodes({ nodes }: { nodes: Node[] }) {
  return nodes.map(draw);
}

function draw(node: Node): ComponentChildren {
  if (typeof node === "string") return <Marked text={node} />;
  if (node.type === "mention") return <Mention id={node.id} />;
  const children = node.children.map(draw);
  if (node.type === "link") {
    return (
      <a href={node.href} title={node.href} target="_blank" rel="noopener noreferrer">
        {children.length ? children : node.href}
      </a>
    );
  }
  if (node.type === "code") {
    const isPlain = node.children.every((child) => typeof child === "string");
    return (
      <CodeBlock
        code={textOf(node.children, String)}
        language={node.language}
        caption={node.caption}
      >
        {isPlain ? undefined : children}
      </CodeBlock>
    );
  }
  const { tag, start, align } = node;
  const element = h(HEADINGS[tag] ?? tag, { start, class: align && `align-${align}` }, children);
  if (tag !== "table") return element;
  return (
    <div class="table-frame" tabindex={0}>
      {element}
    </div>
  );
}

function Mention({ id }: { id: string }) {
  const { directory, workspace } = useChat();
  const isForMe = id === CHANNEL || id === workspace.memberId;
  return (
    <bdi class={classes("mention", isForMe && "me")}>
      @{id === CHANNEL ? id : directory.nameOf(id)}
    </bdi>
  );
}
