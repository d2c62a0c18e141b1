// Every tap and key passes here first, so that nobody makes a move that they did not mean.

import { skip } from "./playback.js";
import { state } from "./state.js";

// A tap so soon after another, in milliseconds, and so near it, in pixels, is its echo.
const ECHO = 400;
const NEAR = 40;
const CARD_ECHO = 250;

let last = { x: 0, y: 0 };
let guarded = { ...last, until: 0 };
let lastCard = { id: "", time: 0 };

/** The tap in hand changes what lies under the finger. */
export function guardAgainstEcho(milliseconds = ECHO) {
  guarded = { ...last, until: performance.now() + milliseconds };
}

/**
 * A card that is tapped twice would be put down again.
 * @param {string} id
 */
export function isCardsEcho(id) {
  const before = lastCard;
  lastCard = { id, time: performance.now() };
  return id === before.id && lastCard.time - before.time < CARD_ECHO;
}

/** @param {(key: string) => boolean} onKey Says whether the key has done something. */
export function watchInput(onKey) {
  addEventListener("click", onClick, true);
  addEventListener("keydown", (event) => {
    document.body.classList.add("by-keyboard");
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || key === "Tab" || key === "Shift") return;
    const isHeld = repeat && !key.startsWith("Arrow");
    const skips = !state.sheet && (state.isBehind || (state.isPlayingBack && key === "Escape"));
    if (skips && state.isBehind) guardAgainstEcho();
    if (skips && !isHeld) skip();
    if (isHeld || skips || onKey(key)) event.preventDefault();
  });
  addEventListener("pointerdown", () => document.body.classList.remove("by-keyboard"), true);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target);
  last = { x: event.clientX, y: event.clientY };
  const isEcho =
    performance.now() < guarded.until && Math.hypot(last.x - guarded.x, last.y - guarded.y) < NEAR;
  if (!isEcho) guarded.until = 0;
  const skips = !isEcho && state.isPlayingBack && target.closest("main");
  const isUsable = !target.closest("[aria-disabled=true]");
  if (isEcho || !isUsable || (skips && !target.closest(".panel"))) event.stopPropagation();
  // Skipping brings keys to life, perhaps under this very finger.
  if (skips && (!isUsable || state.isBehind)) guardAgainstEcho();
  if (skips) skip();
}
