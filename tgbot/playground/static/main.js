// Joins the page's parts. It knows nothing of games: it shows what the bot sent, and sends what a
// person types or taps.

import { ask, follow, Refusal } from "./connection.js";
import { Pane } from "./pane.js";
import { tick } from "./text.js";
import { catalog, chooseLanguage, language, translatePage, word } from "./words.js";

const RECONNECT_MS = 1500;
const find = (selector) => document.querySelector(selector);

const app = { me: Number(sessionStorage.getItem("person")) || null, act, open, alert, show };
const panes = { group: new Pane("group", app), private: new Pane("private", app) };
let unfollow = () => {};

/** Gives the server's reply; or shows why there is none, and gives null. */
async function act(pane, type, fields = {}) {
  try {
    return await ask(type, { person: app.me, ...fields });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    pane.toast(word(error.message));
    return null;
  }
}

function show(current) {
  for (const pane of Object.values(panes)) pane.setCurrent(pane === current);
  sessionStorage.setItem("pane", current.name);
}

function alert(text) {
  find("#alert-text").textContent = text;
  find("#alert").showModal();
}

/** Opens the Mini App in a window of a phone's size. */
async function launch(pane, start) {
  const dark = Number(getComputedStyle(document.body).color.match(/\d+/)[0]) > 128;
  const reply = await act(pane, "launch", { chat: pane.name, start, dark });
  if (reply?.url) window.open(reply.url, "_blank", "width=390,height=760");
}

/** Follows a link as a Telegram app would. */
function open(link, from = panes.group) {
  const url = new URL(link.includes("://") ? link : `https://${link}`);
  const [, name, , messageId] = url.pathname.toLowerCase().split("/");
  if (url.host === "t.me" && url.searchParams.has("startapp")) {
    launch(from, url.searchParams.get("startapp"));
  } else if (url.host === "t.me" && name === app.botUsername.toLowerCase()) {
    const toGroup = url.searchParams.has("startgroup");
    const pane = toGroup ? panes.group : panes.private;
    pane.startPayload = url.searchParams.get(toGroup ? "startgroup" : "start") ?? "";
    show(pane);
    pane.focus();
    // A newcomer to the private chat must still press Start.
    if (toGroup || (pane.hasBot && pane.startPayload)) pane.begin();
  } else if (url.host === "t.me" && name === "share") {
    // The apps ask for a chat. Here there is only the group.
    show(panes.group);
    panes.group.say(`${url.searchParams.get("url")}\n${url.searchParams.get("text") ?? ""}`);
  } else if (url.host === "t.me" && name === "c") {
    show(panes.group);
    panes.group.reveal(Number(messageId));
  } else if (url.protocol.startsWith("http")) {
    window.open(url, "_blank", "noopener");
  }
}

async function arrive() {
  const { names, groupTitle: title } = catalog[language];
  try {
    become((await ask("arrive", { person: app.me, language, names, title })).person);
  } catch {
    reconnect();
  }
}

function reconnect() {
  find("#offline").hidden = false;
  setTimeout(arrive, RECONNECT_MS);
}

function become(person) {
  unfollow();
  for (const pane of Object.values(panes)) {
    pane.clear();
    if (person !== app.me) pane.composer.clear();
  }
  app.me = person;
  sessionStorage.setItem("person", person);
  unfollow = follow(person, draw, reconnect);
}

function draw({ bot, people, group, private: ownChat }) {
  app.botUsername = bot.username;
  find("#offline").hidden = true;
  const chooser = find("#person");
  const ids = people.map(({ id, name }) => id + name).join();
  if (chooser.dataset.ids !== ids) {
    chooser.dataset.ids = ids;
    chooser.replaceChildren(...people.map(({ id, name }) => new Option(name, id)));
  }
  chooser.value = app.me;
  panes.group.update(group, {
    owner: { id: 1, name: group.title },
    detail: word("members", { count: people.length + group.hasBot }),
  });
  panes.private.update(ownChat, {
    owner: { name: bot.name, isBot: true },
    detail: word("privateWith", { name: ownChat.title }),
  });
  document.body.classList.toggle("has-bot", group.hasBot);
}

function setUpPeople() {
  const dialog = find("#new-person");
  const name = dialog.querySelector("input");
  find("#person").addEventListener("change", (event) => become(Number(event.target.value)));
  find("#add-person").addEventListener("click", () => {
    const { names } = catalog[language];
    name.value = names[find("#person").length % names.length];
    name.setCustomValidity("");
    dialog.showModal();
    name.select();
  });
  find("#add-extras").addEventListener("click", () => {
    show(panes.group);
    act(panes.group, "add-extras", { name: word("extraName"), language });
  });
  name.addEventListener("input", () => name.setCustomValidity(""));
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!/[\p{L}\p{N}\p{P}\p{S}]/u.test(name.value.replace(/[\u115f\u1160\u2800\u3164\uffa0]/g, ""))) {
      name.setCustomValidity(word("blank"));
      name.reportValidity();
      return;
    }
    dialog.close();
    show(panes.group);
    const added = await act(panes.group, "add-person", { name: name.value, language });
    if (added) become(added.person);
  });
}

function setUpLanguage() {
  const chooser = find("#language");
  chooser.append(...Object.entries(catalog).map(([code, { ownName }]) => new Option(ownName, code)));
  chooser.value = language;
  chooser.addEventListener("change", async () => {
    chooseLanguage(chooser.value);
    translatePage();
    if (await act(panes.group, "set-language", { language })) become(app.me);
  });
}

function setUpTheme() {
  const page = document.documentElement;
  page.dataset.theme = localStorage.getItem("theme") ?? "";
  find("#theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    page.dataset.theme = (page.dataset.theme || system) === "dark" ? "light" : "dark";
    localStorage.setItem("theme", page.dataset.theme);
  });
}

for (const closer of document.querySelectorAll("[data-close]")) {
  closer.addEventListener("click", () => closer.closest("dialog").close());
}
setUpPeople();
setUpLanguage();
setUpTheme();
translatePage();
show(panes[sessionStorage.getItem("pane")] ?? panes.group);
setInterval(tick, 1000);
arrive();
