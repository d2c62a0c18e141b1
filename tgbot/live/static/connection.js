// The socket. It is open only while the page is in view, so that the chat takes over otherwise.

/** @import { Answer, Frame, Gone } from "./types.js" */
import { launchData, tableKey } from "./bridge.js";

/** @type {Record<number, string>} */
const FOR_GOOD = { 4401: "refused", 4429: "crowded" };
const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 5000;
const PATIENCE = 8000;

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #timer = 0;
  /**
   * Sent again after a break. The server counts it once.
   * @type {{id: string, data: string} | null}
   */
  #unanswered = null;

  /**
   * @param {(message: Frame | Answer | Gone) => void} receive
   * @param {(word: string) => void} trouble Given the name of one of the page's own words.
   */
  constructor(receive, trouble) {
    this.receive = receive;
    this.trouble = trouble;
    document.addEventListener("visibilitychange", () => this.open());
  }

  open() {
    clearTimeout(this.#timer);
    const old = this.#socket;
    this.#socket = null;
    old?.close();
    if (document.hidden) return;
    const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
    this.#socket = socket;
    this.#timer = setTimeout(() => this.#broke(0), PATIENCE);
    let isFirst = true;
    socket.onopen = () => socket.send(JSON.stringify({ launch: launchData, table: tableKey() }));
    socket.onclose = (event) => socket === this.#socket && this.#broke(event.code);
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      if (socket !== this.#socket) return;
      if (isFirst) this.#connected();
      isFirst = false;
      if (message.type === "answer" && message.id === this.#unanswered?.id) this.#unanswered = null;
      this.receive(message);
    };
  }

  /** @param {string} data */
  press(data) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    // A second tap on the same key is the same press.
    if (this.#unanswered?.data !== data) {
      this.#unanswered = { id: crypto.getRandomValues(new Uint32Array(2)).join("-"), data };
    }
    this.#socket.send(JSON.stringify(this.#unanswered));
  }

  #connected() {
    clearTimeout(this.#timer);
    this.#failures = 0;
    this.trouble("");
    if (this.#unanswered) this.press(this.#unanswered.data);
  }

  /** @param {number} code */
  #broke(code) {
    clearTimeout(this.#timer);
    this.trouble(FOR_GOOD[code] ?? (this.#failures > 1 || !code ? "offline" : "connecting"));
    if (code in FOR_GOOD) return;
    const pause = Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.open(), pause * (1 + Math.random() / 2));
  }
}
