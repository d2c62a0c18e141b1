// The page's own words, which come from the catalogs inside the HTML.

/** @type {Record<string, Record<string, string>>} */
const WORDS = JSON.parse(document.getElementById("words")?.textContent ?? "");

let words = Object.values(WORDS)[0];

/** @param {string} language */
export function speak(language) {
  const code = language in WORDS ? language : Object.keys(WORDS)[0];
  words = WORDS[code];
  Object.assign(document.documentElement, { lang: code, dir: words.dir });
}

/**
 * @param {string} name
 * @param {Record<string, number>} values
 */
export const say = (name, values = {}) =>
  words[name].replace(/\{(\w+)\}/g, (_, key) => number(values[key]));

/** @param {number | string} value */
export const number = (value) => String(value).replace(/\d/g, (digit) => words.numerals[+digit]);

/**
 * The digit that a key types, on any of the languages' keyboards; or -1.
 * @param {string} key
 */
export const digitOf = (key) =>
  Math.max(...Object.values(WORDS).map(({ numerals }) => [...numerals].indexOf(key)));
