// A terminal's screen, as text that can be selected.

const NARROWEST_CELL = 6;
const WIDEST_CELL = 9;

/** @typedef {{chunk: Chunk, number: number, isMarked?: boolean}} ShownRow */

class ScreenView {
  /** @type {Chunk | undefined} */
  #chunk;
  /** @type {ShownRow[]} */
  #shown = [];
  /** @type {Map<string, string>} the address of each image's blob */
  #images = new Map();
  #cols = 0;
  #height = 0;
  #cursorRow = -1;
  #rows = element("span");
  #cursor = element("span", { class: "tr-cursor", "aria-hidden": "true" });
  #screen = element("pre", { class: "tr-screen" }, this.#rows, this.#cursor);
  root = element(
    "div",
    { class: "tr-stage", tabindex: "0", role: "group", "aria-label": "Terminal screen" },
    this.#screen,
  );

  constructor() {
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.root);
    onCopy(() => this.selectedText());
  }

  selectedText() {
    const [from, to] = selectedPlaces(this.root, this.#shown.length) ?? [];
    if (!from) return;
    const rows = this.#shown.slice(from.line, to.line + 1);
    const lines = rows.map(({ chunk, number }) => ({ text: chunk.textOf(number), wraps: chunk.wraps(number) }));
    return joinLines(lines, from.offset, to.offset);
  }

  /** Makes room for a screen of this size. @param {number} cols @param {number} rows */
  reserve(cols, rows) {
    this.#screen.style.width = `${cols}ch`;
    this.#screen.style.height = `calc(${rows} * var(--row))`;
    this.#height = rows;
    if (cols === this.#cols) return;
    this.#cols = cols;
    this.#fit();
  }

  /** A cell is a whole number of pixels, so that lines and blocks join. */
  #fit() {
    const pen = document.createElement("canvas").getContext("2d");
    if (!pen || !this.root.clientWidth) return;
    const style = getComputedStyle(this.#screen);
    pen.font = `100px ${style.fontFamily}`;
    const room = this.root.clientWidth - 2 * parseFloat(style.paddingLeft);
    const advance = pen.measureText("0").width / 100;
    const rowShare = parseFloat(style.lineHeight) / parseFloat(style.fontSize);
    const tallest = (this.root.clientHeight - 2 * parseFloat(style.paddingTop)) / (this.#height + 0.5) / rowShare;
    const widest = this.root.closest(":fullscreen") ? tallest * advance : WIDEST_CELL;
    const cell = Math.max(Math.floor(Math.min(room / this.#cols, widest)), NARROWEST_CELL);
    this.#screen.style.fontSize = `${cell / advance}px`;
  }

  /** @param {Record<string, string>} images */
  #loadImages(images) {
    for (const [name, address] of this.#images) {
      if (name in images) continue;
      URL.revokeObjectURL(address);
      this.#screen.style.removeProperty(name);
      this.#images.delete(name);
    }
    for (const [name, base64] of Object.entries(images)) {
      if (this.#images.has(name)) continue;
      const address = URL.createObjectURL(new Blob([decodeBase64(base64)], { type: "image/png" }));
      this.#images.set(name, address);
      this.#screen.style.setProperty(name, `url(${address})`);
    }
  }

  /** @param {Chunk} chunk that has the colours and images @param {ShownRow[]} wanted */
  showRows(chunk, wanted) {
    if (chunk !== this.#chunk) {
      applyDeclarations(this.root, chunk.data.ground);
      this.#loadImages(chunk.data.images);
      this.#chunk = chunk;
    }
    const rows = this.#rows.children;
    while (rows.length > wanted.length) rows[rows.length - 1].remove();
    while (rows.length < wanted.length)
      this.#rows.append(element("span", { class: "tr-row", "data-line": String(rows.length) }));
    wanted.forEach((row, y) => {
      const old = this.#shown[y];
      if (old?.chunk !== row.chunk || old.number !== row.number)
        rows[y].replaceChildren(...row.chunk.drawRow(row.number), "\n");
      rows[y].classList.toggle("tr-marked", row.isMarked === true);
    });
    this.#shown = wanted;
    this.#cursor.hidden = true;
  }

  /** @param {Chunk} chunk @param {Frame} frame @param {number[]} marked rows of the screen */
  show(chunk, frame, marked = []) {
    this.showRows(
      chunk,
      [...frame.rows].map((number, y) => ({ chunk, number, isMarked: marked.includes(y) })),
    );
    this.#cursor.hidden = frame.cursorY < 0;
    this.#cursor.style.translate = `${frame.cursorX}ch calc(${frame.cursorY} * var(--row))`;
    this.#cursorRow = frame.cursorY;
  }

  /** Scrolls a screen that is taller than its room to the marked line, or else to the cursor. */
  reveal() {
    const row = this.#rows.querySelector(".tr-marked") ?? this.#rows.children[this.#cursorRow];
    if (row) scrollWithin(this.root, row);
    return row;
  }
}

/** @param {string} text */
function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
