// Nodes are only ever made here, from text, so nobody's words can become markup.

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function button(className, onClick, ...children) {
  const node = element("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

export function paintAvatar(node, { id, name, isBot }) {
  node.dataset.colour = isBot ? "bot" : id % 6;
  node.textContent = isBot ? "" : (name.match(/[\p{L}\p{N}]/u)?.[0] ?? "").toUpperCase();
  return node;
}

export function quoted({ name, text }) {
  return [element("b", "", name), element("span", "", text)];
}
