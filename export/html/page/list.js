// Lists of any length, in blocks of which only those near the view are drawn.

const USUAL_ITEM_HEIGHT = 24;
const SMALLEST_BLOCK = 60;
const MAX_BLOCKS = 2000;

/** Browsers cap an element's height. */
const TALLEST_LIST = 8e6;

/** @typedef {{time: number, content: (Node | string)[], kind?: string}} Item */

class LongList {
  count = 0;
  chosen = -1;
  /** @type {(index: number) => Item | Promise<Item>} */
  #itemAt = () => ({ time: 0, content: [] });
  #blockSize = SMALLEST_BLOCK;
  /** @type {HTMLElement[]} */
  #blocks = [];
  /** @type {Map<Element, Promise<void>>} */
  #drawn = new Map();
  #note = element("p", { class: "tr-note" });
  #watcher;

  /** @param {string} label @param {(index: number) => unknown} pick */
  constructor(label, pick) {
    this.pick = pick;
    this.root = element("div", { class: "tr-list", role: "group", "aria-label": label, tabindex: "0" });
    this.#watcher = new IntersectionObserver(
      (changes) =>
        changes.forEach(({ target, isIntersecting }) => (isIntersecting ? this.#draw(target) : this.#erase(target))),
      { root: this.root, rootMargin: "600px" },
    );
    this.root.addEventListener("keydown", (event) => this.#takeKey(event));
  }

  /** @param {number} count @param {(index: number) => Item | Promise<Item>} itemAt @param {string} ifEmpty */
  fill(count, itemAt, ifEmpty) {
    this.count = count;
    this.chosen = -1;
    this.#itemAt = itemAt;
    this.#drawn.clear();
    this.#watcher.disconnect();
    const size = (this.#blockSize = Math.max(SMALLEST_BLOCK, Math.ceil(count / MAX_BLOCKS)));
    const height = Math.min(USUAL_ITEM_HEIGHT, TALLEST_LIST / count);
    this.#blocks = Array.from({ length: Math.ceil(count / size) }, (_, number) => {
      const block = element("div", { "data-first": String(number * size) });
      block.style.height = `${Math.min(size, count - number * size) * height}px`;
      this.#watcher.observe(block);
      return block;
    });
    this.#note.textContent = count ? "" : ifEmpty;
    this.root.replaceChildren(this.#note, ...this.#blocks);
  }

  /** Scrolls to it, unless it is in view. @param {number} index */
  async reveal(index) {
    const block = this.#blocks[Math.floor(index / this.#blockSize)];
    if (!block) return;
    await this.#draw(block);
    const item = block.children[index % this.#blockSize];
    if (item?.isConnected) scrollWithin(this.root, item);
  }

  /** @param {number} index */
  async choose(index) {
    this.chosen = index;
    this.root.querySelector("[aria-current]")?.removeAttribute("aria-current");
    await this.reveal(index);
    this.#markChosen();
  }

  /** @param {number} step */
  pickNext(step) {
    if (this.count) this.pick((Math.max(this.chosen, step < 0 ? 0 : -1) + step + this.count) % this.count);
  }

  #markChosen() {
    const block = this.#blocks[Math.floor(this.chosen / this.#blockSize)];
    block?.children[this.chosen % this.#blockSize]?.setAttribute("aria-current", "true");
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) this.pickNext(step);
    else if (event.key === "a" && (event.ctrlKey || event.metaKey)) getSelection()?.selectAllChildren(this.root);
    else return;
    event.preventDefault();
  }

  /** @param {Item} item @param {number} index */
  #makeRow({ time, content, kind }, index) {
    const clock = element("a", { class: "tr-time", href: `#t=${time / SECOND}`, tabindex: "-1" }, formatClock(time));
    const row = element("div", { class: `tr-item ${kind ?? ""}` }, clock, ...content);
    row.addEventListener("click", (event) => {
      if (event.target === clock) event.preventDefault();
      else if (!getSelection()?.isCollapsed) return;
      this.pick(index);
    });
    return row;
  }

  /** @param {Element} target */
  #draw(target) {
    const first = Number(target.getAttribute("data-first"));
    const block = this.#blocks[first / this.#blockSize];
    if (block !== target) return;
    const length = Math.min(this.#blockSize, this.count - first);
    const drawing =
      this.#drawn.get(block) ??
      Promise.all(Array.from({ length }, (_, i) => this.#itemAt(first + i))).then((items) => {
        if (this.#drawn.get(block) !== drawing) return;
        const before = block.getBoundingClientRect();
        block.replaceChildren(...items.map((item, i) => this.#makeRow(item, first + i)));
        block.style.height = "";
        // What is in view must not move when a block above it turns out taller.
        if (before.bottom <= this.root.getBoundingClientRect().top + 1)
          this.root.scrollTop += block.offsetHeight - before.height;
        this.#markChosen();
      });
    this.#drawn.set(block, drawing);
    return drawing;
  }

  /** The ends of a selection stay, and so does the chosen item, which may be about to be revealed. @param {Element} target */
  #erase(target) {
    const block = this.#blocks[Number(target.getAttribute("data-first")) / this.#blockSize];
    const selection = getSelection();
    const isInUse =
      target.contains(selection?.anchorNode ?? null) ||
      target.contains(selection?.focusNode ?? null) ||
      block === this.#blocks[Math.floor(this.chosen / this.#blockSize)];
    if (block !== target || isInUse || !block.firstChild || !block.offsetHeight) return;
    block.style.height = `${block.offsetHeight}px`;
    block.replaceChildren();
    this.#drawn.delete(block);
  }
}
