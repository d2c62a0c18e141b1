// Putting one's cards in order: by tapping, dragging or typing.

/** @import { Controls, Drafting, Frame, Holding } from "./types.js" */
import { buzz } from "./bridge.js";
import { send, withdrawDrafts } from "./connection.js";
import { find, h } from "./dom.js";
import { drag } from "./dragging.js";
import { cardFace } from "./felt.js";
import { control, dataOf, dataOfPick, isMoveUnderWay, press } from "./keys.js";
import { dealOf, redraw, state } from "./state.js";
import { isCardsEcho } from "./taps.js";
import { digitOf, say } from "./words.js";

let deal = "";
/** @type {(number | null)[]} For each place, the position in the hand of the card that lies there. */
let places = [];
/** @type {number[]} The order that the server has, or will have once it has answered. */
let drafted = [];

/**
 * @param {Frame} frame
 * @param {Holding} holding
 * @returns {Controls}
 */
export function arrangingControls(frame, holding) {
  const { cards, drafting, picks, picked } = holding;
  const dealt = dealOf(frame, cards);
  const wasChangedElsewhere =
    !picks.length && !state.unanswered.length && String(picked) !== String(drafted);
  const isOpen = drafting ? drafting.stage !== "played" : picks.length > 0;
  if (dealt !== deal || wasChangedElsewhere || !isOpen) {
    [deal, drafted, places] = [dealt, picked, cards.map((_, at) => picked[at] ?? null)];
  }
  const isFree = isOpen && !isMoveUnderWay();

  /**
   * A card that lay there changes places with this one.
   * @param {number} position
   * @param {number | null} to With none, back into the hand.
   */
  function put(position, to) {
    const from = places.indexOf(position);
    if (from === (to ?? -1)) return;
    if (from >= 0) places[from] = to === null ? null : places[to];
    if (to !== null) places[to] = position;
    if (drafting) sendDraft(frame, drafting);
    buzz("tap");
    redraw();
  }
  /** @param {number} position */
  const toggle = (position) =>
    put(position, places.includes(position) ? null : places.indexOf(null));
  const placed = /** @type {number[]} */ (places.filter((position) => position !== null));
  const undo = isFree && placed.length > 0 && (() => put(placed[placed.length - 1], null));
  const data = placed.length === cards.length && dataFor(frame, holding, placed);
  const confirm = isFree && data && (() => press({ data }));

  /**
   * @param {string} id
   * @param {number | null} position
   */
  function handling(id, position) {
    if (!isFree || position === null) return { id, "aria-disabled": true };
    return {
      id,
      onclick: () => isCardsEcho(id) || toggle(position),
      onpointerdown: (/** @type {PointerEvent} */ start) => drag(start, (to) => put(position, to)),
    };
  }

  /** @param {string} key */
  function onKey(key) {
    const position = cards.findIndex(
      (card, at) => card.value === digitOf(key) && !placed.includes(at),
    );
    if (key === "Backspace" && undo) undo();
    else if (isFree && position >= 0) toggle(position);
    else return false;
    find("#confirm")?.focus();
    return true;
  }

  const inPlaces = places.map((position, at) => {
    const card = position === null ? null : cards[position];
    const label = `${say("place", { number: at + 1 })}: ${card?.counts_as ?? card?.face ?? "–"}`;
    const props = { ...handling(`place-${at}`, position), "data-place": at, "aria-label": label };
    const face = card && {
      ...cardFace(card.counts_as ?? card.face, card.suit),
      key: `${position}`,
    };
    return h("button.card", { ...props, is: { empty: !card } }, face);
  });
  const inHand = cards.map(({ face, counts_as, suit }, position) =>
    h(
      "button.card",
      { ...handling(`card-${position}`, position), "aria-pressed": placed.includes(position) },
      cardFace(face, suit),
      counts_as && face !== counts_as && h("small.worth", {}, `(${counts_as})`),
    ),
  );
  const hint = drafting?.hint;
  const askHint = isFree && (() => press({ data: dataOf(frame, hint) }));
  const parts = [
    h("div.places", {}, inPlaces),
    h("div.hand", {}, inHand),
    h(
      "div.keys.actions",
      {},
      Boolean(hint) && control("hint", askHint, `💡 ${say("hint")}`),
      control("undo", undo, `↩️ ${say("undo")}`),
      control("confirm", confirm, `✅ ${holding.confirm || say("confirm")}`, "success"),
    ),
  ];
  return { parts, onKey };
}

/**
 * @param {Frame} frame
 * @param {Holding} holding
 * @param {number[]} order
 */
function dataFor(frame, holding, order) {
  const { cards, drafting } = holding;
  if (!drafting) return dataOfPick(holding, order);
  const isChanged = state.unanswered.length > 0;
  const spelt = Number(order.map((position) => cards[position].value).join(""));
  return (isChanged || drafting.stage === "open") && dataOf(frame, [drafting.confirm, spelt]);
}

/**
 * A draft has no gaps, so the cards that are still in the hand stand in them.
 * @param {Frame} frame
 * @param {Drafting} drafting
 */
function sendDraft(frame, { place, back_to, stage }) {
  const inHand = [...places.keys()].filter((position) => !places.includes(position));
  const length = Math.max(0, ...places.map((position, at) => (position === null ? 0 : at + 1)));
  const order = places.slice(0, length).map((position) => position ?? Number(inHand.shift()));
  drafted = withdrawDrafts()?.draftBefore ?? drafted;
  // Taking a card back is what takes a confirmation back.
  const most = Math.min(order.length, drafted.length - Number(stage === "confirmed"));
  let kept = 0;
  while (kept < most && order[kept] === drafted[kept]) kept++;
  /**
   * @param {unknown} move
   * @param {number} count How many cards of the order stand once it is made.
   */
  function step(move, count) {
    send({ data: dataOf(frame, move), draftBefore: drafted });
    drafted = order.slice(0, count);
  }
  if (kept < drafted.length) step([back_to, kept], kept);
  for (let at = kept; at < order.length; at++) step([place, order[at]], at + 1);
}
