// One chat on the page: the group, or the current person's private chat with the bot.

import { Composer } from "./composer.js";
import { element, paintAvatar } from "./dom.js";
import { drawMessage } from "./message.js";
import { TabStops } from "./stops.js";
import { word } from "./words.js";

const TOAST_MS = 4000;

export class Pane {
  hasBot = false;
  /** What a deep link asked to send along with Start. */
  startPayload = "";
  #shown = new Map();
  #toastTimer;
  #stops;

  /** `app` gives `me`, `botUsername`, `act`, `open`, `alert` and `show`. */
  constructor(name, app) {
    this.name = name;
    this.app = app;
    this.root = document.querySelector("#pane").content.firstElementChild.cloneNode(true);
    this.root.id = name;
    this.tab = document.querySelector(`[data-pane=${name}]`);
    this.list = this.#part(".messages");
    this.#stops = new TabStops(this.list);
    this.actions = {
      me: () => app.me,
      bot: () => `@${app.botUsername}`,
      askInline: (text, post) => app.act(this, "ask-inline", { chat: name, text, post }),
      open: (url) => app.open(url, this),
      say: (text, replyTo) => this.say(text, replyTo),
      sendCommand: (command) => this.say(this.#addressed(command)),
      tap: (message, data) => this.#tap(message, data),
      replyTo: (id) => this.composer.replyTo(this.#shown.get(id).message),
      reveal: (id) => this.reveal(id),
    };
    this.composer = new Composer(this.root, this.actions);
    this.tab.addEventListener("click", () => app.show(this));
    this.#part(".welcome button").addEventListener("click", () => this.begin());
    this.#part(".welcome .inline").addEventListener("click", (event) => {
      event.preventDefault();
      this.composer.type(`${this.actions.bot()} `);
    });
    document.querySelector("main").append(this.root);
  }

  /** Adds the bot to the group, or presses Start in the private chat. */
  async begin() {
    const payload = this.startPayload;
    this.startPayload = "";
    if (this.name === "group") await this.app.act(this, "add-bot");
    if (this.name === "private" || payload) await this.say(`${this.#addressed("/start")} ${payload}`);
  }

  say(text, replyTo) {
    this.#part(".scroller").scrollTop = 0;
    return this.app.act(this, "say", { chat: this.name, text, reply_to: replyTo });
  }

  clear() {
    this.#shown.clear();
    this.list.replaceChildren();
    this.tab.classList.remove("has-news");
  }

  update(chat, heading) {
    this.hasBot = chat.hasBot;
    this.composer.commands = chat.hasBot ? chat.commands : [];
    this.#drawHeading(heading);
    const focused = this.#stops.focused();
    for (const [id, { node }] of this.#shown) {
      if (id in chat.versions) continue;
      node.remove();
      this.#shown.delete(id);
    }
    for (const message of chat.fresh) {
      const node = this.#shown.get(message.id)?.node ?? this.#insert(message.id);
      this.#shown.set(message.id, { node, message });
      drawMessage(node, message, this.actions);
    }
    this.#stops.restore(focused);
    this.#drawWelcome();
    if (chat.fresh.length && !this.root.matches(".current")) this.tab.classList.add("has-news");
  }

  setCurrent(current) {
    this.root.classList.toggle("current", current);
    this.tab.ariaCurrent = String(current);
    if (current) this.tab.classList.remove("has-news");
  }

  focus() {
    this.#part(this.hasBot ? ".scroller" : ".welcome button").focus();
  }

  reveal(id) {
    const node = this.#shown.get(id)?.node;
    node?.scrollIntoView({ block: "center" });
    node?.animate({ backgroundColor: ["#3390ec55", "transparent"] }, 1500);
  }

  toast(text) {
    const toast = this.#part(".toast");
    toast.textContent = text;
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
  }

  async #tap(message, data) {
    const answer = await this.app.act(this, "tap", { chat: this.name, message, data });
    if (!answer) return;
    if (answer.url) this.app.open(answer.url);
    if (answer.alert && answer.text) this.app.alert(answer.text);
    else this.toast(answer.text);
  }

  #insert(id) {
    const later = [...this.list.children].find((node) => Number(node.dataset.id) > id);
    return this.list.insertBefore(element("article"), later ?? null);
  }

  #addressed(command) {
    const bare = this.name === "group" && !command.includes("@");
    return bare ? `${command}@${this.app.botUsername}` : command;
  }

  #drawHeading({ owner, detail }) {
    paintAvatar(this.#part("header .avatar"), owner);
    this.#part("header bdi").textContent = owner.name;
    this.#part("header p").textContent = detail;
    this.root.ariaLabel = word(this.name);
  }

  #drawWelcome() {
    const inUse = this.name === "group" && [...this.#shown.values()].some(({ message }) => !message.joined);
    this.#part(".welcome").hidden = this.hasBot;
    this.#part(".welcome").classList.toggle("small", inUse);
    this.#part(".welcome .inline").hidden = this.name !== "group";
    this.#part(".welcome .inline").textContent = word("inlineAction");
    this.#part(".welcome h3").textContent = word(`${this.name}Heading`);
    this.#part(".welcome p").textContent = word(`${this.name}Hint`);
    this.#part(".welcome button").textContent = word(`${this.name}Action`);
  }

  #part(selector) {
    return this.root.querySelector(selector);
  }
}
