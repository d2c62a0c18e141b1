// The felt: the players round it, and what lies in its middle.

/** @import { Felt, Figure, Frame, Sitter } from "./types.js" */
import { byId, fill, make, markup } from "./dom.js";

/** @param {Frame} frame */
export function drawFelt(frame) {
  const own = Math.max(
    0,
    frame.sitters.findIndex((sitter) => sitter.own),
  );
  // Clockwise from the reader, who sits at the near side.
  const inOrder = [...frame.sitters.slice(own + 1), ...frame.sitters.slice(0, own + 1)];
  const felt = byId("felt");
  felt.hidden = false;
  felt.className = `${frame.stage} of-${inOrder.length}`;
  fill(byId("seats"), inOrder.map(seat));
  fill(byId("centre"), centre(frame.felt));
}

/** @param {Sitter} sitter */
function seat(sitter) {
  const { spot } = sitter;
  const sign = (sitter.won ? "🏆" : "") + (sitter.computer ? "🤖" : "");
  const node = make(
    "li",
    `seat ${spot.tone}`,
    make("div", "name", sign, make("bdi", "", sitter.name)),
    make("div", "figures", sitter.traits, ...spot.figures.map(figure)),
    make("div", "owned", spot.owned.join("")),
    make("div", "minis", ...spot.cards.map((face) => make("span", "mini", face))),
    make("div", "said", spot.said),
  );
  node.classList.toggle("own", sitter.own);
  node.classList.toggle("won", sitter.won);
  if (sitter.to_move) node.setAttribute("aria-current", "true");
  return node;
}

/** @param {Figure} shown */
function figure({ sign, value, meaning }) {
  const node = make("span", "figure", make("small", "", sign), value);
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", `${meaning} ${value}`);
  return node;
}

/** @param {Felt} felt */
function centre({ lot, row, caption, status }) {
  const cards = lot
    ? make("div", "lot", figure(lot.worth), make("div", "art", lot.sign), make("b", "", lot.name))
    : make("div", "row", ...row.map((face) => make("span", "card", face)));
  return [markup(caption, "caption"), cards, markup(status, "status")];
}
