// Building elements. Nothing from the server is ever given to the page as HTML.

/** @import { Key, Presser } from "./types.js" */

const TAGS = ["B", "I", "CODE", "BLOCKQUOTE"];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * Telegram's markup, rebuilt from its text and a few bare tags.
 * @param {string} text
 */
export function markup(text, className = "text") {
  const { body } = new DOMParser().parseFromString(`<body>${text}`, "text/html");
  return make("div", className, ...[...body.childNodes].map(rebuilt));
}

/**
 * @param {Node} node
 * @returns {Node | string}
 */
function rebuilt(node) {
  if (!(node instanceof Element)) return node.textContent ?? "";
  const copy = document.createElement(TAGS.includes(node.tagName) ? node.tagName : "span");
  copy.append(...[...node.childNodes].map(rebuilt));
  return copy;
}

/**
 * @param {Key} key
 * @param {Presser} press
 */
export function button(key, press) {
  const node = make("button", `key ${key.style ?? ""}`, key.text);
  node.value = key.callback_data ?? key.url ?? "";
  node.onclick = () => press(key);
  return node;
}

/**
 * Replaces what differs, and keeps the keyboard's focus at the same place.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function fill(parent, children) {
  const buttons = () => [...parent.querySelectorAll("button")];
  const focused = buttons().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  for (const [at, child] of children.entries()) {
    const old = parent.children[at];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  }
  while (parent.children.length > children.length) parent.lastElementChild?.remove();
  buttons()[focused]?.focus({ preventScroll: true });
}
