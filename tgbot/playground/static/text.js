// Turns a message's text and entities into nodes. Offsets count UTF-16 units, as strings here do.

import { element } from "./dom.js";
import { relativeTime } from "./words.js";

const TAGS = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};
const BLOCKS = ["pre", "blockquote"];

export function formatted({ text, entities }, actions) {
  const waiting = entities.toSorted((a, b) => a.offset - b.offset || b.length - a.length);

  function nodesBetween(start, end) {
    const nodes = [];
    while (waiting.length && waiting[0].offset < end) {
      const entity = waiting.shift();
      const stop = Math.min(entity.offset + entity.length, end);
      nodes.push(text.slice(start, entity.offset));
      nodes.push(wrapped(entity, nodesBetween(entity.offset, stop), actions));
      // A block ends its own line.
      start = BLOCKS.includes(TAGS[entity.type]) && text[stop] === "\n" ? stop + 1 : stop;
    }
    return [...nodes, text.slice(start, end)];
  }
  return nodesBetween(0, text.length);
}

function wrapped(entity, children, actions) {
  switch (entity.type) {
    case "bot_command":
      return clickable("link", children, (node) => actions.sendCommand(node.textContent));
    case "text_link":
      return clickable("link", children, () => actions.open(entity.url));
    case "url":
      return clickable("link", children, (node) => actions.open(node.textContent));
    case "spoiler":
      return clickable("spoiler", children, (node) => node.classList.add("shown"));
    case "expandable_blockquote":
      return folding(children);
    case "text_mention":
      return element("span", entity.user.id === actions.me() ? "mention me" : "mention", ...children);
    case "date_time":
      return entity.date_time_format === "r" ? ticking(entity.unix_time) : element("time", "", ...children);
    default:
      return element(TAGS[entity.type] ?? "span", "", ...children);
  }
}

// A span, because a button would shield its text from the line's direction and hide bidi faults.
function clickable(className, children, act) {
  const node = element("span", className, ...children);
  node.tabIndex = 0;
  node.role = "link";
  node.addEventListener("click", () => act(node));
  node.addEventListener("keydown", (event) => event.key === "Enter" && act(node));
  return node;
}

function folding(children) {
  const node = element("blockquote", "folded", element("div", "", ...children));
  const toggle = () => node.classList.toggle("folded");
  node.tabIndex = 0;
  node.role = "link";
  node.addEventListener("click", toggle);
  node.addEventListener("keydown", (event) => event.key === "Enter" && toggle());
  return node;
}

function ticking(unix) {
  const node = element("time", "", relativeTime(unix));
  node.dataset.unix = unix;
  node.ariaLive = "off";
  return node;
}

export function tick() {
  for (const node of document.querySelectorAll("time[data-unix]")) {
    node.textContent = relativeTime(Number(node.dataset.unix));
  }
}
