// Joins the page's parts. It knows no rules: it draws frames, and sends back what is pressed.

/** @import { Answer, Frame, Gone, Key } from "./types.js" */
import { appLanguage, backToChat, begin, buzz, follow, goTo } from "./bridge.js";
import { Connection } from "./connection.js";
import { button, byId, fill, make, markup } from "./dom.js";
import { drawHolding } from "./holding.js";
import { drawFelt } from "./seats.js";

const BEAT = 600;
// A toast stays for as long as a child needs to read it.
const TOAST = 900;
const LETTER = 90;
const HURRY_SECONDS = 10;

/** @type {Record<string, Record<string, string>>} */
const WORDS = JSON.parse(byId("words").textContent ?? "");
const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
const connection = new Connection(receive, trouble);
/**
 * With the time at which each came.
 * @type {[Frame, number][]}
 */
const waiting = [];
let words = Object.values(WORDS)[0];
let isUnfolding = false;
let wasOwnTurn = false;
let deadline = 0;
let allowed = 0;
let toastTimer = 0;

/** @param {string} language */
function speak(language) {
  const code = language in WORDS ? language : Object.keys(WORDS)[0];
  words = WORDS[code];
  Object.assign(document.documentElement, { lang: code, dir: words.dir });
  byId("menu").setAttribute("aria-label", words.menu);
  byId("clock").title = words.clock;
  byId("sheet-close").textContent = words.close;
}

/** @param {string} word */
function trouble(word) {
  explain(word && words[word], word !== "connecting");
}

/**
 * @param {string} text
 * @param {boolean} leadsBack
 */
function explain(text, leadsBack) {
  const back = leadsBack ? [button({ text: words.back }, backToChat)] : [];
  fill(byId("trouble"), [markup(text), ...back]);
  byId("trouble").hidden = !text;
  byId("panel").inert = Boolean(text);
}

/** @param {Frame | Answer | Gone} message */
function receive(message) {
  if (message.type === "gone") return explain(message.text, true);
  if (message.type === "answer") return answered(message);
  waiting.push([message, performance.now()]);
  if (!isUnfolding) unfold();
}

async function unfold() {
  isUnfolding = true;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const [frame, came] = next;
    if (frame.unfolds) {
      // What lies there now is already past.
      byId("keys").inert = true;
      await new Promise((resume) => setTimeout(resume, waiting.length > 5 ? BEAT / 2 : BEAT));
    }
    draw(frame, came);
  }
  byId("keys").inert = isUnfolding = false;
}

/**
 * @param {Frame} frame
 * @param {number} came
 */
function draw(frame, came) {
  const { felt } = frame;
  const isOwnTurn = frame.sitters.some((sitter) => sitter.own && sitter.to_move);
  if (isOwnTurn && !wasOwnTurn) buzz("success");
  wasOwnTurn = isOwnTurn;
  speak(frame.language);
  explain("", false);
  document.body.dataset.stage = frame.stage;
  document.body.classList.toggle("own-turn", isOwnTurn);
  document.title = byId("title").textContent = frame.title;
  drawFelt(frame);
  drawHolding(felt.holding, frame.page, press);
  const row = (/** @type {Key[]} */ keys) =>
    make("div", "keys", ...keys.map((key) => button(key, press)));
  fill(byId("prompt"), [markup(frame.prompt)]);
  fill(
    byId("lines"),
    felt.lines.map((line) => markup(line)),
  );
  fill(byId("keys"), felt.buttons.map(row));
  fill(
    byId("earlier"),
    felt.earlier.map((line) => markup(line)),
  );
  byId("menu").hidden = false;
  const choose = (/** @type {Key} */ key) => fromMenu(key, frame.caution);
  byId("menu").onclick = () => showSheet(frame.menu.map((key) => button(key, choose)));
  [deadline, allowed] = frame.clock ? [came + 1000 * frame.clock[0], frame.clock[1]] : [0, 0];
  tick();
}

function tick() {
  const clock = byId("clock");
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const digits = new Intl.NumberFormat(document.documentElement.lang, { minimumIntegerDigits: 2 });
  const parts = [left / 3600, (left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  clock.hidden = !allowed;
  clock.textContent = parts.map((part) => digits.format(Math.floor(part))).join(":");
  clock.classList.toggle("hurry", left <= HURRY_SECONDS);
  clock.style.setProperty("--left", `${allowed && (100 * left) / allowed}%`);
}

/** @param {Key} key */
function press(key) {
  buzz("tap");
  if (key.url) follow(key.url);
  else if (key.callback_data) connection.press(key.callback_data);
}

/**
 * @param {Key} key
 * @param {string} caution
 */
function fromMenu(key, caution) {
  const act = () => {
    sheet.close();
    press(key);
  };
  const question = markup(`${words.sure}\n${caution}`.trim());
  if (key.style === "danger") showSheet([question, button(key, act)], true);
  else act();
}

/** @param {HTMLElement[]} children */
function showSheet(children, asks = false) {
  const body = byId("sheet-body");
  body.replaceChildren(...children);
  if (!sheet.open) sheet.showModal();
  // Opening it focuses a button, which may lie at the end of a long text.
  sheet.scrollTop = 0;
  if (!asks) return;
  // A double tap must not answer the question that its first half has raised.
  body.inert = true;
  byId("sheet-close").focus();
  setTimeout(() => body.removeAttribute("inert"), BEAT);
}

/** @param {Answer} answer */
function answered({ text, refused, sheet: stays, picture, go_to }) {
  if (refused) buzz("error");
  if (go_to) {
    goTo(go_to);
    connection.open();
  } else if (stays) {
    const src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
    showSheet([markup(text), ...(picture ? [Object.assign(new Image(), { src, alt: "" })] : [])]);
  } else if (text) {
    byId("toast").replaceChildren(markup(text, refused ? "text refused" : "text"));
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST + LETTER * text.length);
  }
}

begin();
speak(appLanguage);
trouble("connecting");
connection.open();
setInterval(tick, 250);
