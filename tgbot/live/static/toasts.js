// A few words that lie over the table for a moment.

import { state, update } from "./state.js";

// A toast stays for as long as a child needs to read it.
const TOAST = 1200;
const LETTER = 60;

let timer = 0;

/** @param {typeof state.toast} toast With null, the one that shows is taken away. */
export function showToast(toast) {
  clearTimeout(timer);
  if (toast) timer = setTimeout(() => showToast(null), TOAST + LETTER * toast.text.length);
  update({ toast });
}
