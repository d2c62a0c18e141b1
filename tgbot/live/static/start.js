// The page with no table: one's own tables, and new games.

/** @import { StartPage } from "./types.js" */
import { h, markup } from "./dom.js";
import { buttonRows } from "./keys.js";
import { goTo } from "./navigation.js";
import { say } from "./words.js";

/** @param {StartPage} page */
export function drawStartPage({ tables, games, note, languages }) {
  const own = tables.map(({ key, text, awaits_reader }) =>
    h(
      "button.tile",
      { key, is: { asked: awaits_reader }, onclick: () => goTo(key) },
      markup(text, "span.text"),
    ),
  );
  return h(
    "section.start",
    {},
    own,
    own.length > 0 && h("h2", {}, say("newGame")),
    games.map(({ text, buttons }) => h("div.tile.game", {}, markup(text), buttonRows([buttons]))),
    h("p", {}, note),
    buttonRows([languages]),
  );
}
