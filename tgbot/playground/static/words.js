// The page's own words. Everything that the bot says comes from the bot.

export const catalog = await (await fetch("words.json")).json();

const wanted = [localStorage.getItem("language"), ...navigator.languages];
export let language =
  wanted.map((code) => code?.slice(0, 2)).find((code) => Object.hasOwn(catalog, code)) ?? "en";

export function chooseLanguage(code) {
  language = code;
  localStorage.setItem("language", code);
}

export function word(key, values = {}) {
  return catalog[language][key].replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? value.toLocaleString(language) : `\u2068${value}\u2069`;
  });
}

export function translatePage() {
  document.documentElement.lang = language;
  document.documentElement.dir = word("direction");
  document.title = `${word("title")} · tgbot`;
  for (const node of document.querySelectorAll("[data-word]")) {
    node.textContent = word(node.dataset.word);
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = word(node.dataset.label);
    node[node.matches("input") ? "placeholder" : "title"] = node.ariaLabel;
  }
}

export function clockTime(unix) {
  return new Date(unix * 1000).toLocaleTimeString(language, { timeStyle: "short" });
}

export function relativeTime(unix) {
  const seconds = unix - Date.now() / 1000;
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? ["second", 1];
  return new Intl.RelativeTimeFormat(language).format(Math.round(seconds / size), unit);
}
