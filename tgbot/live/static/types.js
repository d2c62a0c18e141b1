// What the server sends. `tgbot/screens/page.py` and `felt.py` say what each field means.

/**
 * @typedef {{sign: string, value: string, meaning: string}} Figure
 * @typedef {{text: string, callback_data?: string, url?: string, style?: string}} Key
 * @typedef {{figures: Figure[], owned: string[], cards: string[], said: string, tone: string}} Spot
 * @typedef {{name: string, computer: boolean, own: boolean, to_move: boolean, won: boolean,
 *   traits: string, spot: Spot}} Sitter
 * @typedef {{cards: {face: string, counts_as: string}[], caption: string,
 *   use: "look" | "choose" | "order", picked: number[], picks: [number[], string][],
 *   confirm: string}} Holding
 * @typedef {{lot: {sign: string, name: string, worth: Figure} | null, row: string[],
 *   caption: string, status: string, lines: string[], earlier: string[],
 *   holding: Holding | null, buttons: Key[][]}} Felt
 * @typedef {{type: "table", language: string, right_to_left: boolean, title: string,
 *   stage: string, page: number, prompt: string, sitters: Sitter[], felt: Felt, menu: Key[],
 *   caution: string, clock: [number, number] | null, unfolds: boolean}} Frame
 * @typedef {{type: "answer", id: string, text: string, refused: boolean, sheet: boolean,
 *   picture: string, go_to: string}} Answer
 * @typedef {{type: "gone", text: string}} Gone
 * @typedef {(key: Key) => void} Presser
 */

export {};
