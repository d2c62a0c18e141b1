// A chat's tab stops. Only one message has any, the arrow keys choose which, and the focus
// outlives a redrawing.

const CONTROLS = "button, [role=link]";

export class TabStops {
  #list;
  #chosen = null;

  constructor(list) {
    this.#list = list;
    list.addEventListener("focusin", (event) => this.#choose(event.target.closest("article")));
    list.addEventListener("focusout", (event) => {
      if (event.relatedTarget && !list.contains(event.relatedTarget)) this.#choose(null);
    });
    list.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const messages = this.#messages();
      const next = messages[messages.indexOf(event.target.closest("article")) + step];
      next?.querySelector(CONTROLS).focus();
    });
  }

  /** Where the focus is, to be given to `restore` after the messages have changed. */
  focused() {
    const node = document.activeElement;
    if (!this.#list.contains(node)) return null;
    const message = node.closest("article");
    return { node, message, index: [...message.querySelectorAll(CONTROLS)].indexOf(node) };
  }

  restore(focused) {
    this.#choose(this.#chosen?.isConnected ? this.#chosen : null);
    if (!focused || focused.node.isConnected) return;
    const hasKeys = focused.message.isConnected && focused.message.querySelector(".key");
    const controls = [...((hasKeys ? focused.message : this.#newest())?.querySelectorAll(CONTROLS) ?? [])];
    const keys = controls.filter((node) => node.matches(".key"));
    const heir = controls[focused.index]?.matches(".key") ? controls[focused.index] : keys.at(-1);
    (heir ?? controls[0])?.focus({ preventScroll: true });
  }

  #messages() {
    return [...this.#list.children].filter((node) => node.querySelector(CONTROLS));
  }

  #newest() {
    const messages = this.#messages();
    return messages.findLast((node) => node.querySelector(".key")) ?? messages.at(-1);
  }

  #choose(message) {
    this.#chosen = message;
    const open = message ?? this.#newest();
    for (const node of this.#list.querySelectorAll(CONTROLS)) {
      node.tabIndex = open.contains(node) ? 0 : -1;
    }
  }
}
