// Choosing some of one's cards. Which choices are legal is the server's word.

/** @import { Controls, Frame, Holding } from "./types.js" */
import { cardsOfBid } from "./bidding.js";
import { buzz } from "./bridge.js";
import { h } from "./dom.js";
import { button, control, dataOfPick, isMoveUnderWay, press } from "./keys.js";
import { moneyCards, sumOf } from "./money.js";
import { dealOf, redraw } from "./state.js";
import { number, say } from "./words.js";

let choice = { of: "", picked: /** @type {number[]} */ ([]) };

/**
 * @param {Frame} frame
 * @param {Holding} holding
 * @returns {Controls}
 */
export function payingControls(frame, holding) {
  const deal = dealOf(frame, holding.cards);
  if (choice.of !== deal) {
    const asBid = cardsOfBid(deal);
    choice = { of: deal, picked: asBid && dataOfPick(holding, asBid) ? asBid : holding.picked };
  }
  const [data, isFree] = [dataOfPick(holding, choice.picked), !isMoveUnderWay()];

  /** @param {number[]} picked */
  function pick(picked) {
    choice.picked = picked;
    buzz("tap");
    redraw();
  }

  const others = frame.felt.buttons.flat().map((key) => button(key));
  const pay = control("pay", data && isFree && (() => press({ data })), holding.confirm, "success");
  return {
    parts: [
      moneyCards(holding, choice.picked, isFree ? pick : null),
      runningSum(holding, Boolean(data)),
      h("div.keys.actions.paying", {}, others, pay),
    ],
  };
}

/**
 * @param {Holding} holding
 * @param {boolean} isLegal
 */
function runningSum(holding, isLegal) {
  if (!holding.bill) return null;
  const { price, why_not } = holding.bill;
  const sum = sumOf(holding, choice.picked);
  const fault = sum < price ? say("short", { missing: price - sum }) : why_not;
  return h(
    "div.tally",
    { "aria-live": "polite" },
    h("div.amount.sum", { is: { right: isLegal } }, number(sum)),
    h("div.verdict", { is: { warns: !isLegal } }, isLegal ? terms(holding) : fault),
  );
}

/** @param {Holding} holding */
const terms = ({ cards }) =>
  h("bdi", { dir: "ltr" }, `✔ ${choice.picked.map((at) => cards[at].face).join(" + ")}`);
