// A subtraction in columns, and its keypad. The answer stays here until it is handed in.

/** @import { Controls, Frame, Working } from "./types.js" */
import { buzz } from "./bridge.js";
import { find, h } from "./dom.js";
import { control, dataOf, isMoveUnderWay, press } from "./keys.js";
import { dealOf, redraw } from "./state.js";
import { digitOf, number, say } from "./words.js";

let question = "";
/** @type {number[]} From the left. */
let keyed = [];

/**
 * @param {Frame} frame
 * @param {Working} working
 * @returns {Controls}
 */
export function workingControls(frame, working) {
  const asked = dealOf(frame, [working.top, working.bottom, working.tries]);
  if (asked !== question) [question, keyed] = [asked, working.keyed];
  const isFree = !isMoveUnderWay();
  /** @param {unknown} move */
  const make = (move) => () => press({ data: dataOf(frame, move) });
  if (working.solution) {
    const goOn = control("confirm", isFree && make(working.go_on), `✅ ${say("goOn")}`, "success");
    return { parts: h("div.working", {}, columns(working), h("div.keypad.done", {}, goOn)) };
  }

  /** @param {number[]} digits */
  const change = (digits) => () => {
    keyed = digits;
    buzz("tap");
    redraw();
  };
  // There is room for one digit too many, so that a child who adds can be told so.
  const add = (/** @type {number} */ digit) =>
    isFree && keyed.length <= working.top.length && change([digit, ...keyed]);
  const erase = isFree && keyed.length > 0 && change(keyed.slice(1));
  const handIn = isFree && keyed.length > 0 && make([working.answer, Number(keyed.join(""))]);

  /** @param {string} key */
  function onKey(key) {
    const act = key === "Backspace" ? erase : digitOf(key) >= 0 && add(digitOf(key));
    if (!act) return false;
    act();
    find("#confirm")?.focus();
    return true;
  }

  const digit = (/** @type {number} */ each) => control(`key-${each}`, add(each), number(each));
  const keypad = h(
    "div.keypad",
    {},
    [1, 2, 3, 4, 5, 6, 7, 8, 9].map(digit),
    control("erase", erase, "⌫", "", { "aria-label": say("erase") }),
    digit(0),
    control("confirm", handIn, "✔", "success", { "aria-label": say("confirm") }),
  );
  return { parts: h("div.working", {}, columns(working), keypad), onKey };
}

/** @param {Working} working */
function columns({ top, bottom, borrows, solution }) {
  const width = top.length;
  const answer = solution || number(keyed.join(""));
  const reached = solution ? width : Math.min(width, keyed.length);
  const next = solution ? -1 : width - keyed.length;
  /**
   * @param {string} selector
   * @param {string[]} cells
   */
  const line = (selector, cells, struck = /** @type {string[]} */ ([])) =>
    h(
      selector,
      {},
      cells.map((cell, at) =>
        h("span", { is: { next: at === next && at, struck: struck[at] } }, cell),
      ),
    );
  const padded = (/** @type {string} */ text) => [...text.padStart(width + 1, "\u00a0")];
  const above = ["", ...borrows[reached]];
  return h(
    "div.columns",
    { role: "img", "aria-label": `${top} − ${bottom} = ${answer}` },
    line("div.borrows", above),
    line("div.top", padded(top), above),
    line("div.bottom", ["−", ...padded(bottom).slice(1)]),
    line("div.answer", padded(answer)),
  );
}
