// An auction's controls: an amount, chosen by money cards or a stepper, and what to do with it.

/** @import { Bidding, Controls, Frame, Holding } from "./types.js" */
import { buzz, tableKey } from "./bridge.js";
import { find, h } from "./dom.js";
import { control, dataOf, isMoveUnderWay, press } from "./keys.js";
import { moneyCards, sumOf } from "./money.js";
import { dealOf, redraw, state } from "./state.js";
import { digitOf, number, say } from "./words.js";

// Digits that are typed within so many milliseconds of each other make one number.
const TYPING = 1500;
/** @type {Record<string, number>} */
const STEPS = { ArrowUp: 1, "+": 1, ArrowDown: -1, "-": -1, PageUp: 5, PageDown: -5 };

// With no amount chosen, it is the least bid.
const UNCHOSEN = { of: "", amount: 0, picked: /** @type {number[]} */ ([]), typingUntil: 0 };

/** @type {Map<string, typeof UNCHOSEN>} By table, since a player may go to another and back. */
const choices = new Map();
let lastBid = UNCHOSEN;

/**
 * The cards by which their last bid on this lot was chosen, if it was.
 * @param {string} deal
 */
export const cardsOfBid = (deal) =>
  lastBid.of === deal && lastBid.picked.length > 0 && lastBid.picked;

/**
 * @param {Frame} frame
 * @param {Bidding} bidding
 * @param {Holding} holding
 * @returns {Controls}
 */
export function biddingControls(frame, bidding, holding) {
  const { least, most, bid, limit, passing } = bidding;
  const deal = dealOf(frame, holding.cards);
  if (choices.get(tableKey())?.of !== deal || !limit) choices.delete(tableKey());
  const choice = choices.get(tableKey()) ?? UNCHOSEN;
  const amount = choice.amount || Math.min(least, most);
  const isFree = !isMoveUnderWay();
  const isLegal = isFree && amount >= least;

  /** @param {number} to */
  function choose(to, picked = /** @type {number[]} */ ([]), typingUntil = 0) {
    choices.set(tableKey(), { of: deal, amount: to, picked, typingUntil });
    buzz("tap");
    redraw();
  }
  /** @param {number} by */
  const step = (by) => choose(Math.min(most, Math.max(least, amount + by)));
  /** @param {unknown} move */
  function make(move, shown = "") {
    press({ data: dataOf(frame, move), shown });
    lastBid = choice;
    choices.delete(tableKey());
  }
  const makeBid =
    bid && isLegal && !state.isPlayingBack && (() => make([bid, amount], number(amount)));

  /** @param {string} key */
  function onKey(key) {
    const digit = digitOf(key);
    if (key === "Enter" && document.activeElement?.id === "amount" && makeBid) makeBid();
    else if (limit && key in STEPS) step(STEPS[key]);
    else if (limit && digit >= 0) {
      const longer = choice.amount * 10 + digit;
      const goesOn = performance.now() < choice.typingUntil && longer <= most;
      choose(Math.min(most, goesOn ? longer : digit), [], performance.now() + TYPING);
    } else return false;
    find("#amount")?.focus();
    return true;
  }

  const pick = (/** @type {number[]} */ picked) => choose(sumOf(holding, picked), picked);
  const range = { "aria-valuemin": least, "aria-valuemax": most, "aria-valuenow": amount };
  const spinner = { id: "amount", role: "spinbutton", tabindex: 0, "aria-label": say("amount") };
  const shown = limit && h("b", {}, number(amount));
  const parts = [
    moneyCards(holding, choice.picked, limit ? pick : null),
    h(
      "div.tally",
      { is: { idle: !limit } },
      h(
        "div.stepper",
        {},
        control("lower", limit && amount > least && (() => step(-1)), "−", "", {
          "aria-label": say("less"),
        }),
        h("div.amount", { ...spinner, ...range }, limit ? number(amount) : "·"),
        control("higher", limit && amount < most && (() => step(1)), "+", "", {
          "aria-label": say("more"),
        }),
      ),
      limit && cost(bidding, amount),
    ),
    h(
      "div.keys.actions",
      {},
      control(
        "pass",
        Boolean(passing) && isFree && (() => make(passing, bid ? bidding.pass_label : "")),
        bidding.pass_label,
        "danger",
      ),
      control("limit", limit && isLegal && (() => make([limit, amount])), [
        h("small", {}, bidding.limit_label),
        shown,
      ]),
      control("bid", makeBid, [h("small", {}, bidding.bid_label), shown], "success"),
    ),
  ];
  return { parts, onKey };
}

/**
 * @param {Bidding} bidding
 * @param {number} amount
 */
function cost({ least, dearer }, amount) {
  const real = dearer[amount];
  const fault = amount < least ? say("tooLow", { least }) : real && say("dearer", { cost: real });
  return h("div.verdict", { is: { warns: fault }, "aria-live": "polite" }, fault || say("exact"));
}
