// A finished game's review, and stepping through the game on the felt.

/** @import { Answer, Controls, Frame } from "./types.js" */
import { h, markup } from "./dom.js";
import { drawFelt } from "./felt.js";
import { buttonRows, control } from "./keys.js";
import { drawPicture } from "./sheets.js";
import { update } from "./state.js";
import { say } from "./words.js";

/**
 * @param {Frame} frame
 * @param {{found: Answer, step: number}} review
 * @returns {Controls}
 */
export function drawReview(frame, { found, step }) {
  const felt = found.steps[step];
  const last = found.steps.length - 1;
  const to = (/** @type {number} */ at) =>
    at >= 0 && at <= last && (() => update({ review: { found, step: at } }));
  const sitters = frame.sitters.map((sitter, at) => ({
    ...sitter,
    won: sitter.won && step === last,
    spot: felt.spots[at],
  }));
  const told = step
    ? felt.lines.map((line) => markup(line))
    : [markup(found.text), drawPicture(found.picture)];
  const keys = [
    step > 0 && control("previous", to(step - 1), say("previous")),
    step > 0 && h("div.step", {}, say("step", { part: step, whole: last })),
    control("next", to(step + 1), say(step ? "next" : "stepThrough"), "primary"),
  ];

  /** @param {string} key */
  function onKey(key) {
    const forward = document.dir === "rtl" ? "ArrowLeft" : "ArrowRight";
    const act = /^Arrow(Left|Right)/.test(key) && to(step + (key === forward ? 1 : -1));
    if (act) act();
    return Boolean(act);
  }

  const panel = h(
    "section.panel",
    { id: "panel", tabindex: -1, is: { opening: !step } },
    h("div.told", {}, h("div.notes", { key: step, tabindex: 0, "aria-live": "polite" }, told)),
    buttonRows(frame.onward),
    h("div.keys.steps", {}, keys),
  );
  return { parts: [panel, felt.spots.length > 0 && drawFelt(sitters, felt, null)], onKey };
}
