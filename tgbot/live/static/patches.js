// Every frame but the first comes as what has changed. See `tgbot/live/patches.py`.

/**
 * What has not changed is shared with `base`, which is left as it was.
 * @param {any} base
 * @param {any} changes
 * @returns {any}
 */
export function patched(base, changes) {
  const isPatch = changes && typeof changes === "object" && !Array.isArray(changes);
  if (!isPatch || !base || typeof base !== "object") return changes;
  /** @type {any} */
  const copy = Array.isArray(base) ? [...base] : { ...base };
  for (const [key, change] of Object.entries(changes)) copy[key] = patched(copy[key], change);
  return copy;
}
