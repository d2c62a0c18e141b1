// All that the page shows, but for what a player has half chosen: each control keeps that itself.

/** @import { Answer, Child, Frame, Press, StartPage, TurnElsewhere } from "./types.js" */
import { tableKey } from "./bridge.js";

export const state = {
  /** @type {Frame | null} The felt shows this one. */
  table: null,
  /** @type {Frame | null} The controls show this one, which may be further on. */
  panel: null,
  /** @type {StartPage | null} */
  start: null,
  /** @type {{found: Answer, step: number} | null} */
  review: null,
  /** @type {(() => Child) | null} */
  sheet: null,
  /** @type {{id: string, text: string, refused?: boolean} | null} */
  toast: null,
  /** @type {Press[]} */
  unanswered: [],
  /** The name of one of the page's own words. */
  trouble: "connecting",
  /** Why there is no table to show. */
  gone: "",
  /** @type {TurnElsewhere | null} */
  turnElsewhere: null,
  /** The felt has yet to catch up with the game. */
  isPlayingBack: false,
  /** And the controls are those of a moment that is over. */
  isBehind: false,
  /** When the awaited move's time runs out, and how many milliseconds it has. */
  clock: { deadline: 0, allowed: 0 },
};

let draw = () => {};

export const redraw = () => draw();

/** @param {() => void} how */
export function drawBy(how) {
  draw = how;
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  redraw();
}

/** @param {Frame} frame */
export const isOwnTurn = (frame) => frame.sitters.some((sitter) => sitter.own && sitter.to_move);

/**
 * What a player has half chosen holds for as long as this stays the same.
 * @param {Frame} frame
 * @param {unknown} cards What they choose from.
 */
export const dealOf = (frame, cards) => JSON.stringify([tableKey(), frame.page, cards]);
