// Things that travel across the felt. What moves on the spot is in the style sheets.

import { find } from "./dom.js";

/**
 * The hammer falls, the money leaves, and the card goes to its buyer.
 * @param {number} duration
 */
export function moveSale(duration) {
  const [lot, hammer, paid] = [".lot", ".hammer", ".paid"].map(find);
  if (!(lot && hammer) || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const buyer = paid?.parentElement;
  /** @type {KeyframeAnimationOptions} */
  const timing = { duration: Math.max(0, duration), fill: "forwards" };
  const easing = "ease-in-out";
  hammer.animate(
    [
      { transform: "rotate(50deg)", opacity: 0 },
      { transform: "rotate(60deg)", opacity: 1, offset: 0.12, easing: "ease-in" },
      { transform: "rotate(-25deg)", offset: 0.2, easing: "ease-out" },
      { transform: "rotate(0deg)", opacity: 1, offset: 0.3 },
      { opacity: 0, offset: 0.45 },
      { opacity: 0 },
    ],
    timing,
  );
  paid?.animate(
    [
      { transform: "scale(0.3)", opacity: 0 },
      { transform: "scale(0.3)", opacity: 0, offset: 0.22, easing },
      { transform: "none", opacity: 1, offset: 0.32 },
      { transform: "none", opacity: 1, offset: 0.45, easing },
      { transform: way(paid, lot), opacity: 1, offset: 0.65 },
      { transform: way(paid, lot), opacity: 1, offset: 0.85 },
      { transform: `${way(paid, lot)} scale(0.4)`, opacity: 0 },
    ],
    timing,
  );
  const gone = `${buyer ? way(lot, buyer) : ""} scale(0.25)`;
  lot.animate(
    [
      { transform: "none", opacity: 1, offset: 0.6, easing },
      { transform: gone, opacity: 1, offset: 0.92 },
      { transform: gone, opacity: 0 },
    ],
    timing,
  );
}

/**
 * From the middle of one element to that of another.
 * @param {Element} from
 * @param {Element} to
 */
function way(from, to) {
  const [start, end] = [from, to].map((each) => each.getBoundingClientRect());
  const x = (end.left + end.right - start.left - start.right) / 2;
  const y = (end.top + end.bottom - start.top - start.bottom) / 2;
  return `translate(${x}px, ${y}px)`;
}
