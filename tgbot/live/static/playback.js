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
// When the first of the queue is to be shown. It can only be brought forward.
let dueAt = Number.POSITIVE_INFINITY;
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
  if (queue.length) dueAt = 0;
  advance();
}

export function forget() {
  clearTimeout(timer);
  [queue, latest, dueAt] = [[], null, Number.POSITIVE_INFINITY];
  Object.assign(state, { table: null, panel: null, isPlayingBack: false, isBehind: false });
  state.clock = { deadline: 0, allowed: 0 };
}

function advance() {
  clearTimeout(timer);
  const before = state.table;
  const now = performance.now();
  while (queue.length) {
    dueAt = Math.min(dueAt, now + wait(now));
    if (dueAt > now) break;
    show(/** @type {Frame} */ (queue.shift()), now);
  }
  if (queue.length) timer = setTimeout(advance, Math.ceil(dueAt - now));
  const { table, panel } = state;
  // While the same controls serve the same auction or round, they need not wait for the felt.
  const areAlike = controlsOf(latest) === controlsOf(panel);
  if (areAlike) state.panel = latest;
  state.isPlayingBack = queue.length > 0 || Boolean(table?.cue);
  state.isBehind = !areAlike || [table, ...queue].some((each) => each?.cue?.kind === "sale");
  redraw();
  if (table !== before && table?.cue?.kind === "sale")
    moveSale(queue.length ? dueAt - now : BEATS.sale);
}

/** @param {Frame | null} frame */
const controlsOf = (frame) => String([frame?.stage, frame?.page, frame?.felt.holding?.use]);

/**
 * @param {Frame} frame
 * @param {number} now
 */
function show(frame, now) {
  const { table } = state;
  const isNews = table?.moment !== frame.moment || table.cue || frame.cue;
  dueAt = Number.POSITIVE_INFINITY;
  if (isNews) shownAt = now;
  if (isNews && isOwnTurn(frame)) buzz("success");
  state.table = frame;
  if (!frame.cue) state.panel = frame;
}

/**
 * Until the next frame. All are hurried alike, so as to end before the reader's own time begins.
 * @param {number} now
 */
function wait(now) {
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
