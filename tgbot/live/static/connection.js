// The socket, with its heartbeat. The rest of the page never thinks about the network.
// It is open only while the page is in view, so that the chat takes over otherwise.

/** @import { Frame, Message, Press } from "./types.js" */
import { isInView, launchData, tableKey } from "./bridge.js";
import { patched } from "./patches.js";
import { redraw, state, update } from "./state.js";

/** @type {Record<number, string>} */
const FOR_GOOD = { 4401: "refused", 4429: "crowded" };
// Milliseconds of silence after which the page asks, says so, and connects again.
const ASK_AFTER = 2000;
const WARN_AFTER = 4000;
const GIVE_UP_AFTER = 7000;
const LONGEST_HANDSHAKE = 12000;
const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 5000;
// Further presses wait their turn, or the server would take them for a flood.
const MOST_UNDER_WAY = 8;

// This page's name, by which its presses are told from those of any other.
const name = [...crypto.getRandomValues(new Uint16Array(3))].map((n) => n.toString(36)).join("");

/** @type {WebSocket | null} */
let socket = null;
/** @type {(message: Message) => void} */
let receive = () => {};
let isAdmitted = false;
let failures = 0;
let presses = 0;
/** @type {number[]} */
let timers = [];

/** @param {typeof receive} receiver */
export function connect(receiver) {
  receive = receiver;
  addEventListener("online", reconnect);
  reconnect();
}

export function followVisibility() {
  if (isInView() !== Boolean(socket)) reconnect();
}

export function reconnect() {
  hangUp();
  if (!isInView()) return;
  const own = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")).href);
  /** @type {Frame | null} */
  let frame = null;
  socket = own;
  timers = [setTimeout(warn, WARN_AFTER), setTimeout(broke, LONGEST_HANDSHAKE)];
  own.onopen = () =>
    own.send(JSON.stringify({ launch: launchData, table: tableKey(), page: name }));
  own.onclose = ({ code }) => broke(code);
  own.onmessage = ({ data }) => {
    // A heartbeat, the id of a press that is done, a patch in a list, or else a whole message.
    let message = JSON.parse(data);
    if (Array.isArray(message)) message = patched(frame, message[0]);
    if (message?.type === "table") frame = message;
    heard();
    state.unanswered = state.unanswered.filter(({ id }) => id !== (message?.id ?? message));
    transmit();
    if (message?.type) receive(message);
    else if (message) redraw();
  };
}

/**
 * It is kept until it is answered, and sent again after a break. The server counts it once.
 * @param {Omit<Press, "id">} what
 */
export function send(what) {
  state.unanswered.push({ ...what, id: `${name}-${presses++}` });
  transmit();
}

/** Takes back the changes to a draft that have not left the phone, and gives the earliest. */
export function withdrawDrafts() {
  const unsent = state.unanswered.filter((press) => press.draftBefore && !press.sentBy);
  state.unanswered = state.unanswered.filter((press) => !unsent.includes(press));
  return unsent.shift();
}

function transmit() {
  if (!(socket && isAdmitted)) return;
  for (const press of state.unanswered.slice(0, MOST_UNDER_WAY)) {
    if (press.sentBy !== socket) socket.send(JSON.stringify({ id: press.id, data: press.data }));
    press.sentBy = socket;
  }
}

function heard() {
  timers.forEach(clearTimeout);
  timers = [
    setTimeout(() => socket?.send("null"), ASK_AFTER),
    setTimeout(warn, WARN_AFTER),
    setTimeout(broke, GIVE_UP_AFTER),
  ];
  [isAdmitted, failures] = [true, 0];
  if (state.trouble) update({ trouble: "" });
}

function warn() {
  update({ trouble: failures > 1 || !(state.table || state.start) ? "offline" : "slow" });
}

function hangUp() {
  timers.forEach(clearTimeout);
  if (socket) Object.assign(socket, { onopen: null, onclose: null, onmessage: null }).close();
  [socket, isAdmitted] = [null, false];
}

function broke(code = 0) {
  hangUp();
  if (code in FOR_GOOD) return update({ trouble: FOR_GOOD[code], unanswered: [] });
  const pause = Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** failures++);
  update({ trouble: failures > 2 ? "offline" : state.trouble || "connecting" });
  timers = [setTimeout(reconnect, pause * (1 + Math.random() / 2))];
}
