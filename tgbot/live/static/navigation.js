// Going from one table to another, and back.

/** @import { TurnElsewhere } from "./types.js" */
import { rememberTable, tableKey, wasOpenedAtTable } from "./bridge.js";
import { reconnect } from "./connection.js";
import { control } from "./keys.js";
import { forget } from "./playback.js";
import { closeSheet } from "./sheets.js";
import { state, update } from "./state.js";
import { guardAgainstEcho } from "./taps.js";
import { showToast } from "./toasts.js";
import { say } from "./words.js";

// Milliseconds. The next table may put a language, or the way back, under the same finger.
const UNTIL_ARRIVED = 1200;

/** @param {string} key Of a table, or empty for the start page. */
export function goTo(key) {
  guardAgainstEcho();
  rememberTable(key);
  forget();
  update({
    start: null,
    review: null,
    sheet: null,
    gone: "",
    turnElsewhere: null,
    unanswered: [],
    trouble: "connecting",
  });
  reconnect();
}

// A press can be sent only from its own table, so during a game they stay until it is answered.
const mayLeave = () => !state.unanswered.length || state.panel?.stage === "over";
const toStartPage = () => mayLeave() && goTo("");

export const startPageKey = (id = "to-start") =>
  control(id, mayLeave() && toStartPage, `🎲 ${say("tables")}`);

/** @param {TurnElsewhere} turn */
export function turnElsewhereKey({ key, name }) {
  function go() {
    goTo(key);
    guardAgainstEcho(UNTIL_ARRIVED);
    // Two tables may look alike.
    showToast({ id: key, text: name });
  }
  return control("elsewhere", mayLeave() && go, `🔔 ${say("elsewhere")}`, "primary", { key });
}

/** What the app's back button, or Escape, would do now. */
export function wayBack() {
  if (state.sheet) return closeSheet;
  if (state.review) return () => update({ review: null });
  return null;
}

/** The back button also leads from a table to the start page, if they came from there. */
export const appsWayBack = () =>
  wayBack() ?? (tableKey() && !wasOpenedAtTable ? toStartPage : null);
