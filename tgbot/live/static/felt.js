// The felt: the players round it, and what lies in its middle.

/** @import { Cue, Felt, Figure, Sitter } from "./types.js" */
import { h, markup } from "./dom.js";
import { openHistory } from "./sheets.js";
import { state } from "./state.js";

const CROWDED_FROM = 6;
const MANY_OWNED = 5;
const HUES = [8, 205, 38, 280, 150, 325, 180, 235];
const RED_SUITS = "♥♦";

/**
 * @param {Sitter[]} sitters
 * @param {Felt} felt
 * @param {Cue | null} cue
 */
export function drawFelt(sitters, felt, cue) {
  const own = Math.max(
    0,
    sitters.findIndex((sitter) => sitter.own),
  );
  const seats = sitters.map((sitter, number) => seat(sitter, number, cue));
  // Clockwise from the reader, who sits at the near side.
  const others = [...seats.slice(own + 1), ...seats.slice(0, own)];
  const atASide = Math.floor(others.length / 2);
  const is = {
    crowded: sitters.length >= CROWDED_FROM,
    narrow: !atASide,
    "has-cards": sitters.some(({ spot }) => spot.gauge !== null),
  };
  return h(
    "section.felt",
    { is, "data-cue": cue?.kind },
    h("div.side.left", {}, others.slice(0, atASide)),
    h("div.middle", {}, others.length % 2 > 0 && others[atASide], centre(felt, cue)),
    h("div.side.right", {}, others.slice(others.length - atASide)),
    h("div.near", {}, seats[own]),
    edge(felt),
  );
}

/**
 * @param {Sitter} sitter
 * @param {number} number
 * @param {Cue | null} cue
 */
function seat({ name, computer, own, to_move, won, traits, spot }, number, cue) {
  const unanswered = own && state.unanswered.find((press) => press.shown)?.shown;
  const said = unanswered || spot.said;
  const isCued = cue?.seat === number;
  return h(
    "div.seat",
    {
      key: number,
      is: { own, won, cued: isCued, [spot.tone]: true },
      role: "group",
      "aria-label": name,
      "aria-current": to_move && !unanswered ? "true" : null,
      "--hue": HUES[number % HUES.length],
    },
    spot.badge && figure(spot.badge, "span.badge"),
    h("div.portrait", { "aria-hidden": true }, computer ? "🤖" : [...name][0]),
    h(
      "div.name",
      {},
      won && h("span.crown", {}, "👑"),
      computer && h("small", {}, "🤖"),
      h("bdi", {}, name),
    ),
    spot.cards.length > 0 && cards(spot.cards, spot.suits),
    h(
      "div.figures",
      {},
      traits,
      spot.figures.map((each) => figure(each)),
    ),
    h("div.owned", { is: { many: spot.owned.length >= MANY_OWNED } }, spot.owned.join("")),
    spot.gauge !== null && [
      h("div.note", { key: spot.note }, spot.note),
      h("div.gauge", { "--full": `${spot.gauge}%` }),
    ],
    said && h("div.said", { key: said, is: { unanswered } }, h("span", {}, said)),
    isCued && cue.cards.length > 0 && h("div.paid", {}, cue.cards.map(banknote)),
  );
}

/** @param {Figure} shown */
function figure({ sign, value, meaning }, selector = "span.figure") {
  const props = { role: "img", "aria-label": `${meaning} ${value}`, title: meaning };
  return h(selector, props, h("small", {}, sign), h("span", { key: value }, value));
}

/** @param {string} face */
const banknote = (face) => h("span.card.money", {}, face);

/**
 * @param {string[]} faces
 * @param {string} suits
 */
function cards(faces, suits) {
  const all = faces.map((face, at) => h("span.card", {}, cardFace(face, suits[at])));
  return h("div.row", { key: faces + suits }, all);
}

/**
 * @param {string} face
 * @param {string} [suit]
 */
export function cardFace(face, suit) {
  // The variation selector keeps a phone from drawing the suit as an emoji.
  const pip = suit && h("span.suit", { "aria-hidden": true }, `${suit}\ufe0e`);
  return h("span.face", { is: { red: suit && RED_SUITS.includes(suit) } }, pip, face);
}

/**
 * @param {Felt} felt
 * @param {Cue | null} cue
 */
function centre({ lot, row, suits, caption, status }, cue) {
  return h(
    "div.centre",
    { is: { bare: !(lot || row.length) } },
    markup(caption, "div.caption"),
    lot &&
      h(
        "div.stand",
        { key: lot.name },
        h("div.lot", {}, figure(lot.worth), h("div.art", {}, lot.sign), h("b", {}, lot.name)),
        cue?.kind === "sale" && h("div.hammer", { "aria-hidden": true }, "🔨"),
      ),
    row.length > 0 && cards(row, suits),
    h("div.status", { key: status, is: { sign: [...status].length === 1 } }, markup(status)),
  );
}

/** @param {Felt} felt */
function edge({ latest, legend, earlier }) {
  const news = markup(latest, "span");
  return h(
    "div.edge",
    { is: { quiet: !latest } },
    h(
      "div.latest",
      { "aria-live": "polite" },
      latest &&
        (earlier.length ? h("button", { id: "history", onclick: openHistory }, news) : news),
    ),
    markup(legend, "div.legend"),
  );
}
