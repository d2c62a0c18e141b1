// Sheets lie over the table until they are closed: the menu, a question, a longer text.

/** @import { Answer, Child, Key } from "./types.js" */
import { backToChat } from "./bridge.js";
import { find, h, markup } from "./dom.js";
import { button, buttonRows, control, pressKey } from "./keys.js";
import { startPageKey } from "./navigation.js";
import { state, update } from "./state.js";
import { guardAgainstEcho } from "./taps.js";
import { say } from "./words.js";

/** @type {HTMLElement | null} */
let opener = null;

/** @param {() => Child} sheet */
function openSheet(sheet) {
  if (!state.sheet) opener = /** @type {HTMLElement} */ (document.activeElement);
  guardAgainstEcho();
  update({ sheet });
  find(".sheet-body")?.focus();
  find(".sheet-body")?.scrollTo(0, 0);
}

export function closeSheet() {
  guardAgainstEcho();
  update({ sheet: null });
  opener?.focus();
}

export function drawSheet() {
  if (!state.sheet) return null;
  const dialog = { role: "dialog", "aria-modal": true, "aria-labelledby": "sheet-body" };
  // The keyboard's focus goes round inside the sheet.
  const turnBack = (/** @type {string} */ to) =>
    h("span", { key: to, tabindex: 0, onfocus: () => find(to)?.focus() });
  return h(
    "div.overlay",
    {},
    h("div.backdrop", { onclick: closeSheet }),
    turnBack("#close"),
    h(
      "div.sheet",
      dialog,
      h("div.sheet-body", { id: "sheet-body", tabindex: 0 }, state.sheet()),
      h("div.keys", {}, control("close", closeSheet, say("close"))),
    ),
    turnBack(".sheet-body"),
  );
}

/** @param {Key} key */
export const warningFor = (key) => state.panel?.warnings[key.callback_data ?? ""];

/**
 * A dangerous button is confirmed first.
 * @param {Key} key
 */
export function pressOrAsk(key) {
  const act = () => {
    closeSheet();
    pressKey(key);
  };
  const warning = warningFor(key);
  const question = [warning, say("sure"), state.panel?.caution].filter(Boolean).join("\n");
  if (warning || key.style === "danger")
    openSheet(() => [markup(question), h("div.keys", {}, button(key, act))]);
  else act();
}

export function openMenu() {
  openSheet(() => [
    startPageKey("to-tables"),
    state.panel?.menu.map((key) => button(key, pressOrAsk)),
    h(
      "div.keys",
      {},
      state.panel?.languages.map((key) => button(key, pressOrAsk)),
    ),
  ]);
}

export function openOptions() {
  openSheet(() => {
    const options = state.panel?.options;
    return options ? [markup(options.text), buttonRows(options.buttons)] : say("options");
  });
}

export function openHistory() {
  openSheet(() => [
    h("h2", {}, say("history")),
    state.panel?.felt.earlier.map((line) => markup(line)),
    markup(state.panel?.felt.legend ?? ""),
  ]);
}

/** @param {Answer} answer */
export function openAnswer({ text, picture, leads_back }) {
  const back = leads_back && control("to-chat", backToChat, say("back"), "primary");
  openSheet(() => [markup(text), drawPicture(picture), back]);
}

/** @param {string} svg */
export const drawPicture = (svg) =>
  svg && h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: "" });
