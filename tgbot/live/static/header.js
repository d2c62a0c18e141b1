// The strip at the top, and the notices that lie over it.

import { backToChat } from "./bridge.js";
import { h, markup } from "./dom.js";
import { buttonRows, control } from "./keys.js";
import { startPageKey, turnElsewhereKey, wayBack } from "./navigation.js";
import { openMenu } from "./sheets.js";
import { state } from "./state.js";
import { number, say } from "./words.js";

const HURRY_SECONDS = 10;

export function title() {
  if (state.start) return say(state.start.tables.length ? "tables" : "newGame");
  return state.panel?.title ?? "🃏";
}

export function drawHeader() {
  const { panel, review, turnElsewhere } = state;
  const languages = panel?.offers_languages && !review ? panel.languages : [];
  return h(
    "header",
    { is: { "has-keys": turnElsewhere || languages.length } },
    h("h1", {}, title()),
    turnElsewhere
      ? h("div.keys", { role: "status" }, turnElsewhereKey(turnElsewhere))
      : buttonRows([languages]),
    clock(),
    review
      ? control("leave-review", wayBack(), "✕", "plain", { "aria-label": say("close") })
      : panel && control("menu", openMenu, "☰", "plain", { "aria-label": say("menu") }),
  );
}

export const secondsLeft = () =>
  Math.max(0, Math.ceil((state.clock.deadline - performance.now()) / 1000));

function clock() {
  const [left, { allowed }] = [secondsLeft(), state.clock];
  if (!allowed || state.isPlayingBack) return null;
  const parts = [left / 3600, (left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  const text = parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
  const share = `${Math.min(100, (100_000 * left) / allowed)}%`;
  const is = { hurry: left <= HURRY_SECONDS };
  return h("span.clock", { is, role: "timer", title: say("clock"), "--left": share }, number(text));
}

export function drawNotices() {
  const { trouble, gone, toast } = state;
  const isPassing = !gone && (trouble === "connecting" || trouble === "slow");
  const ways = [gone && startPageKey(), control("back", backToChat, say("back"))];
  return h(
    "aside.notices",
    {},
    h(
      "div",
      { role: "alert" },
      (gone || trouble) &&
        h("div.trouble", {}, markup(gone || say(trouble)), !isPassing && h("div.keys", {}, ways)),
    ),
    h(
      "div",
      { role: "status" },
      toast &&
        h("div.toast", { key: toast.id, is: { refused: toast.refused } }, markup(toast.text)),
    ),
  );
}
