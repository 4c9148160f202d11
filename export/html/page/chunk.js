// A part of a recording, as export/html/chunk.c wrote it.

/** @typedef {string | [string, ...number[]]} Row its text, each run's length and style, and a 1 if it wraps */
/** @typedef {{time: number, place: number, rows: number[]}} Line `place` is the same for what replaces it */
/** @typedef {{time: number, cols: number, cursorX: number, cursorY: number, rows: Uint32Array}} Frame */
/**
 * @typedef {object} ChunkData
 * @property {string} ground
 * @property {[declarations: string, classes: string, link?: string][]} styles
 * @property {Record<string, string>} images
 * @property {Row[]} rows
 * @property {number[][]} frames
 * @property {number[][]} lines
 * @property {number[][]} seen
 */

const MAX_ROWS = 1000;

/** @param {number[][]} entries @returns {Line[]} */
function undoDifferences(entries) {
  let time = 0;
  let place = 0;
  let row = 0;
  return entries.map(([delay, move, ...rows]) => ({
    time: (time += delay),
    place: (place += move),
    rows: rows.map((step) => (row += step)),
  }));
}

/** @param {HTMLElement} target @param {string} declarations */
function applyDeclarations(target, declarations) {
  for (const [, property, value] of declarations.matchAll(/([^:]+):([^;]+);/g)) {
    target.style.setProperty(property, value);
  }
}

class Chunk {
  /** @type {Frame[] | undefined} */
  #frames;
  /** @type {Line[] | undefined} */
  #lines;
  /** @type {Line[] | undefined} */
  #seen;
  /** @type {HTMLElement[]} */
  #models = [];

  /** @param {ChunkData} data */
  constructor(data) {
    this.data = data;
  }

  get frames() {
    let time = 0;
    let row = 0;
    const onScreen = new Uint32Array(MAX_ROWS);
    return (this.#frames ??= this.data.frames.map(([delay, cols, rows, cursorX, cursorY, ...changes]) => {
      for (let i = 0, y = 0; i < changes.length; i += 2) onScreen[(y += changes[i])] = row += changes[i + 1];
      return { time: (time += delay), cols, cursorX, cursorY, rows: onScreen.slice(0, rows) };
    }));
  }

  /** Those of the transcript. */
  get lines() {
    return (this.#lines ??= undoDifferences(this.data.lines));
  }

  /** All that were ever shown. */
  get seen() {
    return (this.#seen ??= undoDifferences(this.data.seen));
  }

  /** @param {number[]} numbers of rows */
  textOf(...numbers) {
    return numbers
      .map((number) => this.data.rows[number])
      .reduce((/** @type {string} */ text, row) => text + (typeof row === "string" ? row : row[0]), "");
  }

  /** @param {number} number */
  wraps(number) {
    const row = this.data.rows[number];
    return typeof row !== "string" && row.length % 2 === 0;
  }

  /** @param {number} style */
  #model(style) {
    if (!this.#models[style]) {
      const [declarations, classes, link] = this.data.styles[style];
      const model = link ? element("a", { href: link, target: "_blank", rel: "noopener noreferrer" }) : element("span");
      if (classes) model.className = classes;
      applyDeclarations(model, declarations);
      this.#models[style] = model;
    }
    return this.#models[style];
  }

  /** @param {number} number @param {number} [length] of the text to keep @returns {(Node | string)[]} */
  drawRow(number, length) {
    const row = this.data.rows[number];
    const [whole, ...runs] = typeof row === "string" ? [row] : row;
    const text = whole.slice(0, length);
    const parts = [];
    let at = 0;
    for (let i = 0; i + 1 < runs.length && at <= text.length; i += 2) {
      const piece = document.createTextNode(text.slice(at, (at += runs[i])));
      const holder = runs[i + 1] ? this.#model(runs[i + 1]).cloneNode() : undefined;
      holder?.appendChild(piece);
      parts.push(holder ?? piece);
    }
    return [...parts, text.slice(at)];
  }
}
