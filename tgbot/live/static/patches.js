// Every frame but the first comes as what has changed. See `tgbot/live/patches.py`.

/**
 * What has not changed is shared with `base`, which is left as it was.
 * @param {any} base
 * @param {any} changes
 * @returns {any}
 */
export function patched(base, changes) {
  if (Array.isArray(changes)) return changes[0];
  if (changes === null || typeof changes !== "object") return changes;
  const names = Array.isArray(base) ? null : Object.keys(base).sort();
  const copy = names ? { ...base } : [...base];
  for (const [at, change] of Object.entries(changes)) {
    const key = names ? names[Number(at)] : at;
    copy[key] = patched(copy[key], change);
  }
  return copy;
}
