// Buttons, and what pressing one sends.

/** @import { Child, Frame, Holding, Key, Press } from "./types.js" */
import { buzz, follow } from "./bridge.js";
import { send } from "./connection.js";
import { h } from "./dom.js";
import { pressOrAsk, warningFor } from "./sheets.js";
import { redraw, state } from "./state.js";
import { guardAgainstEcho } from "./taps.js";

/**
 * One that cannot be used now keeps its place, and the focus. `taps.js` holds its taps back.
 * @param {string} id
 * @param {(() => void) | false | null | undefined | ""} act
 * @param {Child} label
 * @param {Record<string, any>} props
 */
export function control(id, act, label, style = "", props = {}) {
  const shared = { id, key: id, is: { [style]: true }, "aria-disabled": !act || null };
  return h("button.key", { ...shared, onclick: act || null, ...props }, label);
}

/**
 * A button that the server has worded.
 * @param {Key} key
 */
export function button(key, act = warningFor(key) ? pressOrAsk : pressKey) {
  const isBusy = state.unanswered.some(({ data }) => data === key.callback_data);
  const props = { value: key.callback_data ?? key.url, "aria-disabled": isBusy || null };
  const is = { [key.style ?? ""]: true, busy: isBusy };
  return h("button.key", { ...props, is, onclick: () => act(key) }, key.text);
}

/**
 * @param {Key[][]} rows
 * @param {Child} [own] One of the page's own controls, which goes first in the last row.
 */
export function buttonRows(rows, own) {
  return rows
    .filter((row) => row.length)
    .map((row, at, all) => {
      // A row keeps its element, and so the focus, when one of another kind comes or goes.
      // A button's data begins with its kind.
      const kind = row[0].callback_data?.split(",")[0];
      return h(
        "div.keys",
        { key: kind },
        at === all.length - 1 && own,
        row.map((key) => button(key)),
      );
    });
}

/** @param {Key} key */
export function pressKey({ url, callback_data }) {
  if (url) follow(url);
  else if (callback_data) press({ data: callback_data });
}

/** @param {Omit<Press, "id">} what */
export function press(what) {
  buzz("tap");
  guardAgainstEcho();
  send({
    ...what,
    isMove: state.panel?.stage === "play" && what.data.startsWith(state.panel.moment),
  });
  redraw();
}

/**
 * @param {Frame} frame In which the move was seen.
 * @param {unknown} move
 */
export const dataOf = (frame, move) => frame.moment + JSON.stringify(move);

/** Whether a move has been sent, and the frame does not show it yet. */
export const isMoveUnderWay = () => state.unanswered.some((press) => press.isMove);

/**
 * What to send for these cards, if they are a legal pick. Cards with the same face are alike.
 * @param {Holding} holding
 * @param {number[]} picked
 */
export function dataOfPick({ cards, picks, use }, picked) {
  /** @param {number[]} positions */
  function spelt(positions) {
    const faces = positions.map((at) => cards[at]?.face);
    return String(use === "order" ? faces : faces.sort());
  }
  return picks.find(([legal]) => spelt(legal) === spelt(picked))?.[1];
}
