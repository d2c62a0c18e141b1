// Draws one message: its bubble and its inline keyboard.

import { button, element, paintAvatar, quoted } from "./dom.js";
import { formatted } from "./text.js";
import { clockTime, word } from "./words.js";

export function drawMessage(node, message, actions) {
  node.dataset.id = message.id;
  if (message.joined) {
    node.className = "service";
    node.textContent = word("joined", { name: message.joined[0].first_name });
    return;
  }
  if (!node.firstChild) drawFrame(node, message, actions);
  const text = element("div", "text", ...formatted(message, actions));
  node.querySelector(".text").replaceWith(text);
  drawKeyboard(node.querySelector(".keyboard"), message, actions);
}

function drawFrame(node, message, actions) {
  const { sender, replyTo, photo } = message;
  node.className = "message";
  node.classList.toggle("own", sender.id === actions.me() && !message.viaBot);
  node.classList.toggle("from-bot", sender.isBot || message.viaBot);
  const avatar = paintAvatar(element("span", "avatar"), sender);
  avatar.ariaHidden = "true";
  const bubble = element("div", "bubble", element("bdi", "sender", message.viaBot ? word("via", { name: sender.name, bot: actions.bot() }) : sender.name));
  node.dataset.colour = avatar.dataset.colour;
  if (replyTo) bubble.append(button("quote", () => actions.reveal(replyTo.id), ...quoted(replyTo)));
  if (photo) bubble.append(Object.assign(new Image(), { src: photo, alt: word("picture") }));
  if (message.file) {
    const [name, href] = message.file;
    bubble.append(Object.assign(element("a", "link", `📎 ${name}`), { href, download: name }));
  }
  bubble.append(element("div", "text"), element("time", "sent", clockTime(message.date)));
  const reply = button("round reply", () => actions.replyTo(message.id), "↩\ufe0e");
  reply.ariaLabel = reply.title = word("reply");
  node.append(avatar, element("div", "body", bubble, element("div", "keyboard")), reply);
}

// Keys are changed in place, so that an edit takes neither the focus nor a tap in progress.
function drawKeyboard(keyboard, message, actions) {
  resize(keyboard, message.buttons.length, () => element("div", "row"));
  message.buttons.forEach((keys, rowIndex) => {
    const row = keyboard.children[rowIndex];
    resize(row, keys.length, () => element("button", "key"));
    keys.forEach((key, index) => {
      const node = row.children[index];
      node.textContent = key.text;
      node.value = key.data ?? "";
      node.dataset.style = key.style ?? "";
      node.classList.toggle("leads-out", Boolean(key.url));
      node.onclick = () => (key.url ? actions.open(key.url) : press(node, message.id, actions));
    });
  });
}

async function press(node, messageId, actions) {
  node.ariaBusy = "true";
  await actions.tap(messageId, node.value);
  node.ariaBusy = null;
}

function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(make());
}
