// One's own money cards, for bidding and for paying.

/** @import { Holding } from "./types.js" */
import { h } from "./dom.js";
import { isCardsEcho } from "./taps.js";

// Notes of a similar worth have one colour.
const WORTH_OF_A_COLOUR = 5;

/**
 * @param {Holding} holding
 * @param {number[]} picked Positions among the cards.
 */
export const sumOf = ({ cards }, picked) =>
  picked.reduce((sum, position) => sum + (cards[position].value ?? 0), 0);

/**
 * @param {Holding} holding
 * @param {number[]} picked
 * @param {((picked: number[]) => void) | null} onPick
 */
export function moneyCards({ cards }, picked, onPick) {
  const haveValues = cards.some((card) => card.value);
  const all = cards.map(({ face, value }, position) => {
    const [id, isPicked] = [`money-${position}`, picked.includes(position)];
    const toggled = isPicked ? picked.filter((each) => each !== position) : [...picked, position];
    const props = {
      id,
      "data-worth": Math.ceil((value ?? 0) / WORTH_OF_A_COLOUR),
      "aria-pressed": isPicked,
      "aria-disabled": !onPick || (haveValues && !value) || null,
      onclick: () => isCardsEcho(id) || onPick?.(toggled),
    };
    return h("button.card.money", props, face);
  });
  return h("div.purse", {}, all);
}
