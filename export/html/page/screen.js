// A terminal's screen, as text that can be selected.

const NARROWEST_CELL = 6;
const WIDEST_CELL = 9;

class ScreenView {
  /** @type {Chunk | undefined} */
  #chunk;
  /** @type {number[]} */
  #shown = [];
  /** @type {Map<string, string>} the address of each image's blob */
  #images = new Map();
  #cols = 0;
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
  }

  /** Makes room for a screen of this size. @param {number} cols @param {number} rows */
  reserve(cols, rows) {
    this.#screen.style.width = `${cols}ch`;
    this.#screen.style.height = `calc(${rows} * var(--row))`;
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
    const cell = Math.min(Math.max(Math.floor(room / this.#cols), NARROWEST_CELL), WIDEST_CELL);
    this.#screen.style.fontSize = `${(100 * cell) / pen.measureText("0").width}px`;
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

  /** @param {Chunk} chunk @param {Frame} frame */
  show(chunk, frame) {
    if (chunk !== this.#chunk) {
      applyDeclarations(this.root, chunk.data.ground);
      this.#loadImages(chunk.data.images);
      this.#chunk = chunk;
      this.#shown = [];
    }
    const rows = this.#rows.children;
    while (rows.length > frame.rows.length) rows[rows.length - 1].remove();
    while (rows.length < frame.rows.length) this.#rows.append(span("tr-row"));
    frame.rows.forEach((number, y) => {
      if (this.#shown[y] !== number) rows[y].replaceChildren(...chunk.drawRow(number), "\n");
    });
    this.#shown = [...frame.rows];
    this.#cursor.hidden = frame.cursorY < 0;
    this.#cursor.style.translate = `${frame.cursorX}ch calc(${frame.cursorY} * var(--row))`;
  }
}

/** @param {string} text */
function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
