/** A small virtual DOM. Strings only ever become text nodes and attribute values. */

export type Child = VNode | string | number | boolean | null | undefined | Child[];
type Handlers = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (
    event: HTMLElementEventMap[Name],
  ) => unknown;
};

interface Hooks {
  key?: string | number;
  /** Once, when the element is in the page. */
  created?(element: HTMLElement): void;
  beforeUpdate?(element: HTMLElement): void;
  /** After every drawing of the page, the first included. */
  drawn?(element: HTMLElement): void;
}

type Props = Handlers & Hooks & Record<string, unknown>;

export interface VNode {
  tag: string;
  props: Props;
  children: Child[];
}

export function h<P>(tag: string | ((props: P) => VNode), props: P, ...children: Child[]): VNode {
  return typeof tag === "string" ? { tag, props: props ?? {}, children } : tag(props);
}

export declare namespace h.JSX {
  type Element = VNode;
  type IntrinsicElements = Record<string, Props>;
}

interface Mounted {
  node: Element | Text;
  props: Props;
  children: Map<string, Mounted>;
}

const HOOKS = new Set(["key", "created", "beforeUpdate", "drawn"]);
const FRAME_MS = 16;
let draw = () => {};
let onFailure: (error: unknown) => void = () => {};
let timer: ReturnType<typeof setTimeout> | undefined;
let afterDrawing: (() => void)[] = [];

export function mount(node: Element, view: () => Child, report: (error: unknown) => void): void {
  const root: Mounted = { node, props: {}, children: new Map() };
  onFailure = report;
  draw = () => {
    clearTimeout(timer);
    timer = undefined;
    patchChildren(root, [view()]);
    const hooks = afterDrawing;
    afterDrawing = [];
    for (const hook of hooks) hook();
  };
  draw();
}

/** A timer, since a hidden tab gets no animation frames and its title must still change. */
export function redraw(): void {
  timer ??= setTimeout(() => draw(), FRAME_MS);
}

/** Do some work, report it if it fails, and draw the page before and after it has to wait. */
export async function act(work: () => unknown): Promise<void> {
  redraw();
  try {
    await work();
  } catch (error) {
    onFailure(error);
  }
  redraw();
}

/** A child is known by its key, or else by its place among its siblings. */
function* identified(children: Child[], prefix = ""): Generator<[string, VNode | string]> {
  for (const [index, child] of children.entries()) {
    const place = `${prefix}${index}`;
    if (Array.isArray(child)) yield* identified(child, `${place}.`);
    else if (typeof child === "string" || typeof child === "number") yield [place, String(child)];
    else if (child && child !== true) yield [`${child.tag} ${child.props.key ?? place}`, child];
  }
}

function patchChildren(parent: Mounted, children: Child[]): void {
  const wanted = new Map(identified(children));
  for (const [id, { node }] of parent.children) {
    if (wanted.has(id)) continue;
    parent.children.delete(id);
    node.remove();
  }
  let next = parent.node.firstChild;
  for (const [id, child] of wanted) {
    const known = parent.children.get(id);
    const mounted = known ?? { node: createNode(child), props: {}, children: new Map() };
    parent.children.set(id, mounted);
    if (mounted.node === next) next = next.nextSibling;
    else parent.node.insertBefore(mounted.node, next);
    if (typeof child !== "string") patch(mounted, child, !known);
    else if (mounted.node.nodeValue !== child) mounted.node.nodeValue = child;
  }
}

function createNode(child: VNode | string): Element | Text {
  if (typeof child === "string") return document.createTextNode(child);
  return child.tag === "svg" || child.tag === "path"
    ? document.createElementNS("http://www.w3.org/2000/svg", child.tag)
    : document.createElement(child.tag);
}

function patch(mounted: Mounted, { props, children }: VNode, isNew: boolean): void {
  const element = mounted.node as HTMLElement;
  const before = mounted.props;
  if (!isNew) props.beforeUpdate?.(element);
  mounted.props = props;
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "value") {
      const field = element as HTMLInputElement;
      if (field.value !== value) field.value = String(value ?? "");
    } else if (name === "checked") {
      (element as HTMLInputElement).checked = Boolean(value);
    } else if (name.startsWith("on")) {
      if (!(name in before)) listen(mounted, name);
    } else if (value !== before[name] && !HOOKS.has(name)) {
      setAttribute(element, name, value);
    }
  }
  patchChildren(mounted, children);
  if (isNew && props.created) afterDrawing.push(() => props.created?.(element));
  if (props.drawn) afterDrawing.push(() => props.drawn?.(element));
}

function listen(mounted: Mounted, name: string): void {
  mounted.node.addEventListener(name.slice(2), (event) => {
    const handler = mounted.props[name] as ((event: Event) => unknown) | undefined;
    if (handler) void act(() => handler(event));
  });
}

function setAttribute(element: Element, name: string, value: unknown): void {
  const isOff = value === undefined || value === null || (value === false && !/^aria-/.test(name));
  if (isOff) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

export function typedIn(event: Event): string {
  return (event.target as HTMLInputElement).value;
}
