// One's own cards. Which picks are legal is the server's word.

/** @import { Holding, Presser } from "./types.js" */
import { buzz } from "./bridge.js";
import { button, byId, fill, make, markup } from "./dom.js";

const DRAG_FROM = 8;

/** @type {Holding | null} */
let holding = null;
/** @type {Presser} */
let press = () => {};
/**
 * Positions among the cards. In an order, an empty place is null.
 * @type {(number | null)[]}
 */
let picked = [];
let dealt = "";
let hasDragged = false;

/**
 * What is half picked stays while other players move.
 * @param {Holding | null} next
 * @param {number} page
 * @param {Presser} presser
 */
export function drawHolding(next, page, presser) {
  const deal = JSON.stringify([page, next?.use, next?.cards]);
  if (next && deal !== dealt) {
    picked =
      next.use === "order" ? next.cards.map((_, at) => next.picked[at] ?? null) : next.picked;
  }
  [holding, dealt, press] = [next, deal, presser];
  draw();
}

function draw() {
  if (!holding) return fill(byId("holding"), []);
  const { cards, caption, use } = holding;
  const hand = make("div", `hand ${use}`, ...cards.map((_, position) => inHand(position)));
  const places = use === "order" ? [make("div", "places", ...picked.map(place))] : [];
  const finish = use === "look" ? [] : [confirmation(holding)];
  fill(byId("holding"), [markup(caption, "caption"), ...places, hand, ...finish]);
}

/** @param {number} position */
function inHand(position) {
  const face = holding?.cards[position].face ?? "";
  if (holding?.use === "look") return make("span", "card", face);
  const node = movable(make("button", "card", face), position);
  node.setAttribute("aria-pressed", String(picked.includes(position)));
  return node;
}

/**
 * @param {number | null} position
 * @param {number} at
 */
function place(position, at) {
  const node =
    position === null
      ? make("span", "card empty")
      : movable(make("button", "card", holding?.cards[position].counts_as ?? ""), position);
  node.dataset.place = String(at);
  return node;
}

/** @param {Holding} of */
function confirmation({ picks, cards, use, confirm }) {
  /** @param {(number | null)[]} positions Cards of equal value are alike. */
  const spelt = (positions) => {
    const faces = positions.map((position) => (position === null ? "" : cards[position].face));
    return String(use === "order" ? faces : faces.sort());
  };
  const data = picks.find(([positions]) => spelt(positions) === spelt(picked))?.[1];
  const node = button({ text: confirm, callback_data: data, style: "success" }, press);
  node.disabled = !data;
  return node;
}

/** @param {number} position */
function toggle(position) {
  const at = picked.indexOf(position);
  if (holding?.use === "choose") {
    picked = at < 0 ? [...picked, position] : picked.filter((each) => each !== position);
  } else {
    picked[at < 0 ? picked.indexOf(null) : at] = at < 0 ? position : null;
  }
}

/**
 * @param {HTMLButtonElement} node
 * @param {number} position
 */
function movable(node, position) {
  node.value = String(position);
  node.onclick = (event) => {
    if (hasDragged && event.detail) return;
    toggle(position);
    buzz("tap");
    draw();
  };
  node.onpointerdown = (start) => {
    hasDragged = false;
    if (holding?.use === "order") drag(node, position, start);
  };
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {number} position
 * @param {PointerEvent} start
 */
function drag(node, position, start) {
  node.setPointerCapture(start.pointerId);
  node.onpointermove = ({ clientX, clientY }) => {
    const [x, y] = [clientX - start.clientX, clientY - start.clientY];
    hasDragged ||= Math.hypot(x, y) > DRAG_FROM;
    if (hasDragged) node.style.translate = `${x}px ${y}px`;
  };
  node.onlostpointercapture = ({ clientX, clientY }) => {
    node.onpointermove = null;
    node.removeAttribute("style");
    if (!hasDragged) return;
    const under = document.elementsFromPoint(clientX, clientY);
    const target = under.find((each) => each.hasAttribute("data-place"));
    drop(position, target ? Number(target.getAttribute("data-place")) : null);
  };
}

/**
 * A card that lay there changes places with this one.
 * @param {number} position
 * @param {number | null} to
 */
function drop(position, to) {
  const from = picked.indexOf(position);
  if (from >= 0) picked[from] = to === null ? null : picked[to];
  if (to !== null) picked[to] = position;
  buzz("tap");
  draw();
}
