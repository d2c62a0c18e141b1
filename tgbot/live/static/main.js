// Joins the page's parts. It knows no rules: it draws frames, and sends back what is pressed.

/** @import { Answer, Controls, Message, TurnElsewhere } from "./types.js" */
import { appLanguage, begin, buzz, showBackButton } from "./bridge.js";
import { connect, followVisibility } from "./connection.js";
import { find, h, render } from "./dom.js";
import { drawFelt } from "./felt.js";
import { drawHeader, drawNotices, secondsLeft, title } from "./header.js";
import { appsWayBack, goTo, wayBack } from "./navigation.js";
import { drawPanel } from "./panel.js";
import { forget, take } from "./playback.js";
import { drawReview } from "./review.js";
import { drawSheet, openAnswer } from "./sheets.js";
import { drawStartPage } from "./start.js";
import { drawBy, redraw, state, update } from "./state.js";
import { watchInput } from "./taps.js";
import { showToast } from "./toasts.js";
import { speak } from "./words.js";

const app = /** @type {HTMLElement} */ (find("#app"));
/** @type {Controls} */
let content = { parts: null };
// It stays as it was on the way from one table to another.
let language = appLanguage;
let secondsShown = 0;
// The control that had the focus when it went away. It gets that back if it returns.
let focusOwedTo = "";

/** @returns {Controls} */
function drawContent() {
  const { table, panel, start, review } = state;
  if (start) return { parts: drawStartPage(start) };
  if (!(table && panel)) return { parts: null };
  if (review) return drawReview(panel, review);
  const { parts, onKey } = drawPanel(panel);
  return { parts: [drawFelt(table.sitters, table.felt, table.cue), parts], onKey };
}

function draw() {
  const { panel, start, review, isPlayingBack, unanswered } = state;
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  language = (start ?? panel)?.language ?? language;
  speak(language);
  content = drawContent();
  const stage = review ? "review" : (panel?.stage ?? (start ? "start" : ""));
  const is = { "is-working": panel?.felt.working, "is-playing-back": isPlayingBack };
  const busy = isPlayingBack || unanswered.length > 0;
  const main = h("main", { is, "data-stage": stage, "aria-busy": busy }, content.parts);
  render(app, [drawHeader(), main, drawNotices(), drawSheet()]);
  keepFocus(focused);
  document.title = title();
  showBackButton(Boolean(appsWayBack()));
  secondsShown = secondsLeft();
}

/**
 * It never slips to another button, where the next Enter would make a move.
 * @param {HTMLElement | null} before
 */
function keepFocus(before) {
  const panel = find("#panel");
  if (before && !before.isConnected) {
    focusOwedTo = before.id;
    panel?.focus({ preventScroll: true });
  }
  if (document.activeElement !== panel) focusOwedTo = "";
  document.getElementById(focusOwedTo)?.focus({ preventScroll: true });
}

/** @param {Message} message */
function receive(message) {
  if (message.type === "answer") return answered(message);
  if (message.type === "elsewhere") return pointTo(message);
  state.gone = "";
  if (message.type === "table") return take(message);
  forget();
  language = message.language;
  update(message.type === "start" ? { start: message } : { gone: message.text, review: null });
}

/** @param {TurnElsewhere} turn */
function pointTo(turn) {
  if (turn.key && turn.key !== state.turnElsewhere?.key) buzz("success");
  update({ turnElsewhere: turn.key ? turn : null });
}

/** @param {Answer} answer */
function answered(answer) {
  if (answer.refused) buzz("error");
  if (answer.go_to) goTo(answer.go_to);
  const stays = answer.sheet || answer.leads_back;
  if (stays || answer.text) showToast(stays ? null : answer);
  if (answer.steps.length) state.review = { found: answer, step: 0 };
  else if (stays) openAnswer(answer);
  redraw();
}

/** @param {string} key */
function onKey(key) {
  const back = key === "Escape" && wayBack();
  if (back) back();
  return Boolean(back || (!state.sheet && content.onKey?.(key)));
}

drawBy(draw);
begin({ onVisibility: followVisibility, onBack: () => appsWayBack()?.() });
watchInput(onKey);
connect(receive);
draw();
find("#advice")?.remove();
setInterval(() => secondsLeft() === secondsShown || draw(), 200);
