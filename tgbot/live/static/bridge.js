// What the page has to do with the Telegram app around it.

const WEB_APP = "https://web.telegram.org";
const host = /** @type {Record<string, any>} */ (/** @type {unknown} */ (window));
const root = document.documentElement;

// An app may reload the page without the launch's parameters.
const parameters = new URLSearchParams(remembered("launch", location.hash.slice(1)));
export const launchData = parameters.get("tgWebAppData") ?? "";
const launch = new URLSearchParams(launchData);
export const appLanguage = String(parsed(launch.get("user")).language_code ?? "").slice(0, 2);

const movedOn = `table:${launch.get("hash")}`;
let table = remembered(movedOn, "") || launch.get("start_param") || "";
export const tableKey = () => table;

/** @param {string} key */
export function goTo(key) {
  table = remembered(movedOn, key);
}

/**
 * Keeps a value if there is one, and else gives the last. Storage may be forbidden in a frame.
 * @param {string} name
 * @param {string} value
 */
function remembered(name, value) {
  try {
    if (value) sessionStorage.setItem(name, value);
    return sessionStorage.getItem(name) ?? "";
  } catch {
    return value;
  }
}

/** @param {string | null} text */
function parsed(text) {
  try {
    return JSON.parse(text ?? "") ?? {};
  } catch {
    return {};
  }
}

/** @param {string} eventType */
function post(eventType, eventData = {}) {
  if (host.TelegramWebviewProxy) {
    host.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
    return true;
  }
  if (parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), WEB_APP);
  return parent !== window;
}

/** @param {Record<string, string>} colours */
function applyTheme(colours) {
  for (const [name, colour] of Object.entries(colours)) {
    if (/^#[\da-f]{6}$/i.test(colour)) root.style.setProperty(`--tg-${name}`, colour);
  }
  const green = Number.parseInt(colours.bg_color?.slice(3, 5) ?? "", 16);
  if (green >= 0) root.style.colorScheme = green < 128 ? "dark" : "light";
}

/**
 * @param {string} type
 * @param {Record<string, any>} data
 */
function receiveEvent(type, data) {
  if (type === "theme_changed") applyTheme(data.theme_params ?? {});
  if (type === "safe_area_changed" || type === "content_safe_area_changed") {
    const kind = type.startsWith("content") ? "content" : "safe";
    for (const side of ["top", "bottom", "left", "right"]) {
      root.style.setProperty(`--${kind}-${side}`, `${Number(data[side]) || 0}px`);
    }
  }
}

export function begin() {
  host.Telegram = { WebView: { receiveEvent } };
  host.TelegramGameProxy = { receiveEvent };
  addEventListener("message", (event) => {
    const { eventType, eventData } = parsed(event.data);
    if (event.origin === WEB_APP && eventData) receiveEvent(eventType, eventData);
  });
  applyTheme(parsed(parameters.get("tgWebAppThemeParams")));
  for (const event of ["ready", "expand", "request_safe_area", "request_content_safe_area"]) {
    post(`web_app_${event}`);
  }
  // Dragging a card must not fold the app away.
  post("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
}

/** @param {"tap" | "success" | "error"} what */
export function buzz(what) {
  const how =
    what === "tap"
      ? { type: "selection_change" }
      : { type: "notification", notification_type: what };
  post("web_app_trigger_haptic_feedback", how);
}

export function backToChat() {
  if (!post("web_app_close")) window.close();
}

/** @param {string} link A t.me address. */
export function follow(link) {
  const { pathname, search } = new URL(link);
  if (!post("web_app_open_tg_link", { path_full: pathname + search })) open(link, "_blank");
}
