// Dragging a card to a place.

import { state } from "./state.js";

// In pixels: how far a finger moves before it drags, and how far from a place it may let go.
const DRAG_FROM = 8;
const REACH = 45;

/**
 * @param {PointerEvent} start
 * @param {(place: number | null) => void} drop
 */
export function drag(start, drop) {
  if (state.isBehind || !start.isPrimary || start.button) return;
  const card = /** @type {HTMLElement} */ (start.currentTarget);
  // Before the card moves, since it may be one of them.
  const places = [...document.querySelectorAll("[data-place]")].map((each) =>
    each.getBoundingClientRect(),
  );
  // WebKit gives no coordinates with the end of a drag, so the last move's are kept.
  let last = start;
  let isDragged = false;

  /** @param {PointerEvent} event */
  function follow(event) {
    if (event.pointerId !== start.pointerId) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    last = event;
    isDragged ||= Math.hypot(x, y) > DRAG_FROM;
    if (isDragged) Object.assign(card.style, { transform: `translate(${x}px, ${y}px)`, zIndex: 2 });
  }

  /** @param {PointerEvent} event */
  function finish(event) {
    if (event.pointerId !== start.pointerId) return;
    removeEventListener("pointermove", follow);
    removeEventListener("pointerup", finish);
    removeEventListener("pointercancel", finish);
    card.removeAttribute("style");
    if (!isDragged || event.type === "pointercancel") return;
    const { clientX, clientY } = last;
    // A finger that has only slipped a little has tapped, and a touch screen sends no click then.
    const hasSlipped = Math.hypot(clientX - start.clientX, clientY - start.clientY) < 3 * DRAG_FROM;
    const away = places.map(({ x, y, width, height }) =>
      Math.hypot(clientX - x - width / 2, clientY - y - height / 2),
    );
    const nearest = Math.min(...away);
    if (hasSlipped) card.click();
    else if (card.isConnected && !state.isBehind)
      drop(nearest < REACH ? away.indexOf(nearest) : null);
    swallowClick();
  }

  addEventListener("pointermove", follow);
  addEventListener("pointerup", finish);
  addEventListener("pointercancel", finish);
}

/** The one that a mouse sends as it lets go. */
function swallowClick() {
  const swallow = (/** @type {Event} */ event) => event.stopPropagation();
  const stop = () => removeEventListener("click", swallow, true);
  addEventListener("click", swallow, true);
  setTimeout(stop);
  // A phone holds timers back around a touch, so the next tap may come first.
  addEventListener("pointerdown", stop, { capture: true, once: true });
}
