// Drawing by changing what is there, so that things can move and the focus stays.
// Nothing from the server is ever given to the page as HTML.

/** @import { Child, Part } from "./types.js" */

const TAGS = ["b", "i", "code", "blockquote"];
const MOST_REMEMBERED = 500;

/** @type {WeakMap<Node, Part>} */
const drawn = new WeakMap();
/** @type {Map<string, Child[]>} */
const parsed = new Map();

/**
 * A part keeps its element for as long as its `key` stays, or with none its selector.
 * @param {string} selector As in "div.seat".
 * @param {Record<string, any>} props Attributes, `on…` handlers, `--…` variables, and in `is`
 *   the classes that come and go.
 * @param {Child[]} children
 * @returns {Part}
 */
export function h(selector, { key = "", is = {}, ...props } = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, ...Object.keys(is).filter((name) => name && is[name])].join(" ");
  return { tag, key: `${selector} ${key}`, props: { class: className, ...props }, children };
}

/**
 * Telegram's markup, rebuilt from its text and a few bare tags.
 * @param {string} text
 */
export function markup(text, selector = "div.text") {
  if (parsed.size > MOST_REMEMBERED) parsed.clear();
  if (!parsed.has(text)) {
    const { body } = new DOMParser().parseFromString(`<body>${text}`, "text/html");
    parsed.set(text, [...body.childNodes].map(rebuilt));
  }
  return h(selector, {}, parsed.get(text));
}

/**
 * @param {Node} node
 * @returns {Child}
 */
function rebuilt(node) {
  if (!(node instanceof Element)) return node.textContent;
  const tag = TAGS.includes(node.localName) ? node.localName : "span";
  return h(tag, {}, [...node.childNodes].map(rebuilt));
}

/**
 * @param {Element} parent
 * @param {Child} children
 */
export function render(parent, children) {
  const unused = [...parent.childNodes];
  const pairs = flattened(children).map((part) => {
    const key = typeof part === "string" ? undefined : part.key;
    const at = unused.findIndex((node) => drawn.get(node)?.key === key);
    return { part, old: at < 0 ? null : unused.splice(at, 1)[0] };
  });
  // First, so that what stays need not be moved: moving an element takes its focus.
  for (const node of unused) node.remove();
  for (const [at, { part, old }] of pairs.entries()) {
    const node = typeof part === "string" ? asText(old, part) : asElement(old, part);
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  }
}

/**
 * @param {Child} child
 * @returns {(Part | string)[]}
 */
function flattened(child) {
  if (Array.isArray(child)) return child.flatMap(flattened);
  return child ? [child] : [];
}

/**
 * @param {Node | null} old
 * @param {string} text
 */
function asText(old, text) {
  if (old && old.nodeValue !== text) old.nodeValue = text;
  return old ?? document.createTextNode(text);
}

/**
 * @param {Node | null} old
 * @param {Part} part
 */
function asElement(old, part) {
  const node = /** @type {HTMLElement} */ (old ?? document.createElement(part.tag));
  const before = drawn.get(node)?.props ?? {};
  for (const name of Object.keys({ ...before, ...part.props })) {
    const value = part.props[name] ?? null;
    if (value === (before[name] ?? null)) continue;
    if (name.startsWith("on")) Reflect.set(node, name, value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  drawn.set(node, part);
  render(node, part.children);
  return node;
}

/** @param {string} selector */
export const find = (selector) =>
  /** @type {HTMLElement | null} */ (document.querySelector(selector));
