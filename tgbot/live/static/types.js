// What the server sends. `felt.py`, `page.py` and `start_page.py` in `tgbot/screens/`, and
// `tgbot/live/presses.py`, say what each field means.

/**
 * @typedef {{sign: string, value: string, meaning: string}} Figure
 * @typedef {{text: string, callback_data?: string, url?: string, style?: string}} Key
 * @typedef {{figures: Figure[], owned: string[], cards: string[], said: string, tone: string,
 *   suits: string, badge: Figure | null, note: string, gauge: number | null}} Spot
 * @typedef {{name: string, computer: boolean, own: boolean, to_move: boolean, won: boolean,
 *   traits: string, spot: Spot}} Sitter
 * @typedef {{face: string, counts_as?: string, value?: number, suit?: string}} Card
 * @typedef {{place: string, back_to: string, confirm: string, stage: "open" | "confirmed" | "played",
 *   hint: unknown}} Drafting
 * @typedef {{cards: Card[], caption: string, use: "look" | "choose" | "order", picked: number[],
 *   picks: [number[], string][], confirm: string, bill: {price: number, why_not: string} | null,
 *   drafting: Drafting | null}} Holding
 * @typedef {{least: number, most: number, dearer: Record<number, number>,
 *   bid: string | null, limit: string | null, passing: unknown,
 *   bid_label: string, limit_label: string, pass_label: string}} Bidding
 * @typedef {{top: string, bottom: string, borrows: string[][], keyed: number[], tries: number,
 *   answer: string, solution: string, go_on: unknown}} Working
 * @typedef {{spots: Spot[], lot: {sign: string, name: string, worth: Figure} | null,
 *   row: string[], suits: string, caption: string, status: string, lines: string[],
 *   earlier: string[], latest: string, legend: string, holding: Holding | null,
 *   bidding: Bidding | null, working: Working | null, buttons: Key[][]}} Felt
 * @typedef {{kind: "call" | "move" | "sale" | "summary" | "reveal", seat: number | null,
 *   cards: string[]}} Cue
 * @typedef {{type: "table", language: string, title: string, stage: string, page: number,
 *   prompt: string, sitters: Sitter[], felt: Felt, menu: Key[], caution: string, moment: string,
 *   languages: Key[], offers_languages: boolean,
 *   options: {text: string, buttons: Key[][]} | null, cue: Cue | null,
 *   clock: [number, number] | null, warnings: Record<string, string>, onward: Key[][]}} Frame
 * @typedef {{type: "start", language: string, note: string, languages: Key[],
 *   tables: {key: string, text: string, awaits_reader: boolean}[],
 *   games: {text: string, buttons: Key[]}[]}} StartPage
 * @typedef {{type: "answer", id: string, text: string, refused: boolean, sheet: boolean,
 *   picture: string, go_to: string, leads_back: boolean, steps: Felt[]}} Answer
 * @typedef {{type: "gone", text: string, language: string}} Gone
 * @typedef {{type: "elsewhere", key: string, name: string}} TurnElsewhere
 * @typedef {Frame | StartPage | Answer | Gone | TurnElsewhere} Message
 */

/**
 * A press that awaits its answer. `shown` stands by the reader's seat meanwhile. One that only
 * changes a draft has the order of cards that it starts from.
 * @typedef {{id: string, data: string, isMove?: boolean, draftBefore?: number[], shown?: string,
 *   sentBy?: WebSocket}} Press
 */

/**
 * What `dom.js` draws.
 * @typedef {{tag: string, key: string, props: Record<string, any>, children: Child[]}} Part
 * @typedef {Part | string | false | null | undefined | Parts} Child
 * @typedef {Child[]} Parts
 */

/**
 * The controls that a felt calls for, and what a key of the keyboard does to them.
 * @typedef {{parts: Child, onKey?: (key: string) => boolean}} Controls
 */

export {};
