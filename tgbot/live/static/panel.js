// What stands beside the felt: whose turn it is, what they are told, and their controls.

/** @import { Controls, Frame } from "./types.js" */
import { arrangingControls } from "./arranging.js";
import { biddingControls } from "./bidding.js";
import { h, markup } from "./dom.js";
import { buttonRows, control, isMoveUnderWay } from "./keys.js";
import { moneyCards } from "./money.js";
import { startPageKey } from "./navigation.js";
import { payingControls } from "./paying.js";
import { openOptions } from "./sheets.js";
import { isOwnTurn, state } from "./state.js";
import { say } from "./words.js";
import { workingControls } from "./working.js";

/**
 * @param {Frame} frame
 * @returns {Controls}
 */
export function drawPanel(frame) {
  const { felt, stage } = frame;
  const { parts, onKey } = controlsFor(frame);
  const notes = h(
    "div.notes",
    { tabindex: 0 },
    felt.lines.map((line) => markup(line)),
  );
  const options = frame.options && control("options", openOptions, `⚙️ ${say("options")}`);
  const buttons = felt.holding?.use === "choose" ? [] : buttonRows(felt.buttons, options);
  const further = stage === "over" && h("div.keys.further", {}, startPageKey());
  // "I'm back" and the like count at any moment.
  const isStale = state.isBehind && (Boolean(parts) || stage !== "play");
  const earlier = felt.earlier.map((line) => markup(line));
  return {
    parts: h(
      "section.panel",
      { id: "panel", tabindex: -1, is: { "has-controls": parts }, "aria-disabled": isStale },
      stage === "play" && [
        h("div.earlier", { tabindex: 0, is: { only: !felt.latest } }, earlier),
        prompt(frame),
      ],
      h("div.told", {}, notes, h("div.choices", {}, buttons, further)),
      parts,
    ),
    onKey,
  };
}

/**
 * @param {Frame} frame
 * @returns {Controls}
 */
function controlsFor(frame) {
  const { holding, bidding, working } = frame.felt;
  if (working) return workingControls(frame, working);
  if (!holding?.cards.length) return { parts: null };
  if (holding.use === "order") return arrangingControls(frame, holding);
  if (holding.use === "choose") return payingControls(frame, holding);
  if (bidding) return biddingControls(frame, bidding, holding);
  return { parts: moneyCards(holding, [], null) };
}

/** @param {Frame} frame */
function prompt(frame) {
  const isAsked = isOwnTurn(frame) && !state.isPlayingBack && !isMoveUnderWay();
  const { holding } = frame.felt;
  // The caption of cards that are to be chosen says what is asked.
  const asks = holding?.use === "choose";
  const said = state.isPlayingBack ? `⏩ ${say("skip")}` : asks ? holding.caption : frame.prompt;
  return h(
    "div.prompt",
    { is: { asked: isAsked, blank: !said } },
    h("div.turn", { "aria-live": "polite" }, markup(said)),
    holding && !asks && !state.isPlayingBack && markup(holding.caption),
  );
}
