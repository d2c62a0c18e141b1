// What the page has to do with the Telegram app around it.

const host = /** @type {Record<string, any>} */ (/** @type {unknown} */ (window));
const root = document.documentElement;

// An app may reload the page without the launch's parameters.
const parameters = new URLSearchParams(remembered("launch", location.hash.slice(1)));
export const launchData = parameters.get("tgWebAppData") ?? "";
const launch = new URLSearchParams(launchData);
export const appLanguage = String(parsed(launch.get("user")).language_code ?? "").slice(0, 2);

const movedOn = `table:${launch.get("hash")}`;
/** @type {string} Empty for the start page. */
let table = parsed(remembered(movedOn, "")).table ?? launch.get("start_param") ?? "";
export const tableKey = () => table;
export const wasOpenedAtTable = Boolean(launch.get("start_param"));

let isMinimised = false;
let hasBackButton = false;
export const isInView = () => !(document.hidden || isMinimised);

/** @param {string} key */
export function rememberTable(key) {
  table = key;
  remembered(movedOn, JSON.stringify({ table }));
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
  // The Content-Security-Policy lets only Telegram's own hosts be the parent.
  if (parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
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

/** @param {{onVisibility: () => void, onBack: () => void}} listeners */
export function begin({ onVisibility, onBack }) {
  /**
   * @param {string} type
   * @param {Record<string, any>} data
   */
  function receiveEvent(type, data) {
    if (type === "back_button_pressed") onBack();
    if (type === "theme_changed") applyTheme(data.theme_params ?? {});
    if (type === "visibility_changed") {
      isMinimised = !data.is_visible;
      onVisibility();
    }
    if (type === "safe_area_changed" || type === "content_safe_area_changed") {
      const kind = type.startsWith("content") ? "content" : "safe";
      for (const side of ["top", "bottom", "left", "right"]) {
        root.style.setProperty(`--${kind}-${side}`, `${Number(data[side]) || 0}px`);
      }
    }
  }

  host.Telegram = { WebView: { receiveEvent } };
  host.TelegramGameProxy = { receiveEvent };
  addEventListener("message", (event) => {
    const { eventType, eventData } = parsed(event.data);
    if (event.source === parent && parent !== window) receiveEvent(eventType, eventData ?? {});
  });
  document.addEventListener("visibilitychange", onVisibility);
  applyTheme(parsed(parameters.get("tgWebAppThemeParams")));
  for (const event of ["ready", "expand", "request_safe_area", "request_content_safe_area"]) {
    post(`web_app_${event}`);
  }
  // Dragging a card must not fold the app away.
  post("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
}

/**
 * Without it, Android's Back closes the page.
 * @param {boolean} isWanted
 */
export function showBackButton(isWanted) {
  if (isWanted !== hasBackButton) post("web_app_setup_back_button", { is_visible: isWanted });
  hasBackButton = isWanted;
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
