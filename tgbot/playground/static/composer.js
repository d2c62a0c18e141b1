// The line for typing, with its reply bar and its command menu.

import { button, element, quoted } from "./dom.js";
import { word } from "./words.js";

export class Composer {
  commands = [];
  #replyTo = null;

  constructor(root, { say, sendCommand, bot, askInline }) {
    this.bot = bot;
    this.askInline = askInline;
    this.input = root.querySelector(".composer input");
    this.menu = root.querySelector(".menu");
    this.menuButton = root.querySelector(".commands");
    this.replyBar = root.querySelector(".replying");
    this.sendCommand = sendCommand;

    root.querySelector(".composer").addEventListener("submit", async (event) => {
      event.preventDefault();
      const [text, replyTo] = [this.input.value, this.#replyTo];
      if (!text.trim() || this.#inlineQuery() !== null) return;
      this.clear();
      if (!(await say(text, replyTo?.id)) && !this.input.value) {
        this.input.value = text;
        this.replyTo(replyTo);
      }
    });
    this.input.addEventListener("input", () => this.#suggest());
    this.menuButton.addEventListener("click", () => {
      this.#showMenu(this.menu.hidden ? this.commands : null);
      this.menu.querySelector("button")?.focus();
    });
    this.replyBar.querySelector("button").addEventListener("click", () => this.replyTo(null));
    root.querySelector(".scroller").addEventListener("click", () => this.#showMenu(null));
    root.addEventListener("keydown", (event) => this.#onKey(event));
  }

  clear() {
    this.input.value = "";
    this.#showMenu(null);
    this.replyTo(null);
  }

  replyTo(message) {
    this.#replyTo = message;
    this.replyBar.hidden = !message;
    if (!message) return;
    const quote = quoted({ name: message.sender.name, text: message.text });
    this.replyBar.firstElementChild.replaceChildren(...quote);
    this.input.focus();
  }

  /** What follows the bot's name at the start of the line, or null if that is not there. */
  #inlineQuery() {
    const [name, ...rest] = this.input.value.split(" ");
    const query = rest.join(" ").trim();
    return name.toLowerCase() === this.bot().toLowerCase() && !query.startsWith("/") ? query : null;
  }

  async #offerResults(query) {
    const answer = await this.askInline(query, null);
    if (!answer || this.#inlineQuery() !== query) return;
    const items = answer.results.map(([id, title, description]) => {
      const choose = () => {
        this.clear();
        this.askInline(query, id);
      };
      return button("result", choose, element("b", "text", title), element("span", "text", description));
    });
    this.menu.hidden = !items.length;
    this.menu.replaceChildren(...items);
  }

  type(text) {
    this.input.value = text;
    this.input.focus();
    this.#suggest();
  }

  #suggest() {
    const query = this.#inlineQuery();
    if (query !== null) return void this.#offerResults(query);
    const typed = this.input.value.toLowerCase();
    const matches = this.commands.filter(({ command }) => `/${command}`.startsWith(typed));
    this.#showMenu(typed && matches.length ? matches : null);
  }

  #showMenu(commands) {
    this.menu.hidden = !commands;
    this.menuButton.ariaExpanded = String(Boolean(commands));
    const items = (commands ?? []).map(({ command, description }) => {
      const choose = () => {
        this.clear();
        this.input.focus();
        this.sendCommand(`/${command}`);
      };
      return button("", choose, element("b", "", `/${command}`), element("span", "text", description));
    });
    this.menu.replaceChildren(...(items.length ? items : [element("p", "", word("noCommands"))]));
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      if (this.menu.hidden) this.replyTo(null);
      this.#showMenu(null);
      this.input.focus();
    } else if (step && !this.menu.hidden) {
      event.preventDefault();
      const stops = [...this.menu.querySelectorAll("button"), this.input];
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    }
  }
}
