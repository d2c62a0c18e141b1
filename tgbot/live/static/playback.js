// Frames are shown one after another, each for long enough to be seen.

/** @import { Frame } from "./types.js" */
import { buzz } from "./bridge.js";
import { moveSale } from "./motion.js";
import { isOwnTurn, redraw, state } from "./state.js";

// Milliseconds for each kind of beat, and for a plain frame that the game has left behind.
const BEATS = { call: 600, move: 1500, sale: 2200, summary: 2400, reveal: 800 };
const PLAIN = 700;
// Of the time that the server adds to a turn, this much is left for the line's delay.
const DELAY = 1000;

/** @type {Frame[]} */
let queue = [];
/** @type {Frame | null} */
let latest = null;
let shownAt = 0;
let timer = 0;

/** @param {Frame} frame */
export function take(frame) {
  queue.push(frame);
  if (!frame.cue) {
    const [left, allowed] = frame.clock ?? [0, 0];
    state.clock = { deadline: performance.now() + 1000 * left, allowed: 1000 * allowed };
    latest = frame;
  }
  advance();
}

export function skip() {
  queue = queue.slice(-1);
  shownAt = Number.NEGATIVE_INFINITY;
  advance();
}

export function forget() {
  clearTimeout(timer);
  [queue, latest] = [[], null];
  Object.assign(state, { table: null, panel: null, isPlayingBack: false, isBehind: false });
  state.clock = { deadline: 0, allowed: 0 };
}

function advance() {
  clearTimeout(timer);
  const before = state.table;
  while (queue.length && wait() <= 0) show(/** @type {Frame} */ (queue.shift()));
  if (queue.length) timer = setTimeout(advance, wait());
  const { table, panel } = state;
  // Within one auction or round, the controls need not wait for the felt.
  const isSamePage = latest?.page === panel?.page && latest?.stage === panel?.stage;
  if (isSamePage) state.panel = latest;
  state.isPlayingBack = queue.length > 0 || Boolean(table?.cue);
  state.isBehind = !isSamePage || [table, ...queue].some((each) => each?.cue?.kind === "sale");
  redraw();
  if (table !== before && table?.cue?.kind === "sale") moveSale(queue.length ? wait() : BEATS.sale);
}

/** @param {Frame} frame */
function show(frame) {
  const { table } = state;
  const isNews = table?.moment !== frame.moment || table.cue || frame.cue;
  if (isNews) shownAt = performance.now();
  if (isNews && isOwnTurn(frame)) buzz("success");
  state.table = frame;
  if (!frame.cue) state.panel = frame;
}

/** Until the next frame. All are hurried alike, so as to end before the reader's own time begins. */
function wait() {
  const now = performance.now();
  const holds = queue.map((next, at) => hold(at ? queue[at - 1] : state.table, next));
  holds[0] = Math.max(0, shownAt + holds[0] - now);
  const { deadline, allowed } = state.clock;
  if (!(holds[0] && latest && isOwnTurn(latest) && allowed)) return holds[0];
  const spare = deadline - allowed - DELAY - now;
  return holds[0] * Math.min(1, spare / holds.reduce((sum, each) => sum + each));
}

/**
 * @param {Frame | null} shown
 * @param {Frame} next
 */
function hold(shown, next) {
  if (shown?.cue) return BEATS[shown.cue.kind];
  const hasMovedOn = shown?.stage === "play" && shown.moment !== next.moment;
  return hasMovedOn && !isOwnTurn(shown) ? PLAIN : 0;
}
