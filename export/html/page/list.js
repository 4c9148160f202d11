// Lists of any length, of which only what shows is in the page; and the event log's entries in words.

const ITEM_HEIGHT = 24;
const SPARE_ITEMS = 40;

/** Browsers cap an element's height. */
const TALLEST_LIST = 8e6;

/** @typedef {{time: number, content: (Node | string)[], kind?: string}} Item */

class LongList {
  #count = 0;
  /** @type {(index: number) => Item | Promise<Item>} */
  #itemAt = () => ({ time: 0, content: [] });
  /** @type {Map<number, HTMLElement>} */
  #drawn = new Map();
  #chosen = -1;
  #sheet = element("div", { class: "tr-sheet", role: "list" });
  #note = element("p", { class: "tr-note" });

  /** @param {string} label @param {(time: number, index: number) => void} pick */
  constructor(label, pick) {
    this.pick = pick;
    this.root = element("div", { class: "tr-list", role: "group", "aria-label": label }, this.#note, this.#sheet);
    this.root.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.root);
  }

  /** @param {number} count @param {(index: number) => Item | Promise<Item>} itemAt @param {string} ifEmpty */
  fill(count, itemAt, ifEmpty) {
    this.#count = count;
    this.#itemAt = itemAt;
    this.#chosen = -1;
    this.#drawn.clear();
    this.#sheet.replaceChildren();
    this.#sheet.style.height = `${Math.min(count * ITEM_HEIGHT, TALLEST_LIST)}px`;
    this.#note.textContent = count ? "" : ifEmpty;
    this.#draw();
  }

  /** How many pixels of items one of scrolling stands for. */
  get #pace() {
    const shown = this.root.clientHeight;
    return Math.max((this.#count * ITEM_HEIGHT - shown) / (TALLEST_LIST - shown), 1);
  }

  /** @param {number} index */
  reveal(index) {
    this.root.scrollTop = ((index + 0.5) * ITEM_HEIGHT - this.root.clientHeight / 2) / this.#pace;
    this.#draw();
  }

  /** @param {number} index */
  choose(index) {
    this.#drawn.get(this.#chosen)?.removeAttribute("aria-current");
    this.#drawn.get((this.#chosen = index))?.setAttribute("aria-current", "true");
  }

  /** @param {HTMLElement} row @param {number} index */
  async #fillRow(row, index) {
    const { time, content, kind } = await this.#itemAt(index);
    const clock = element("a", { class: "tr-time", href: `#t=${time / SECOND}` }, formatClock(time));
    row.className = `tr-item ${kind ?? ""}`;
    row.append(clock, ...content);
    row.addEventListener("click", (event) => {
      if (event.target === clock) event.preventDefault();
      else if (!getSelection()?.isCollapsed) return;
      this.choose(index);
      this.pick(time, index);
    });
  }

  #draw() {
    const top = this.root.scrollTop * this.#pace;
    const first = Math.max(Math.floor(top / ITEM_HEIGHT) - SPARE_ITEMS, 0);
    const end = Math.min(Math.ceil((top + this.root.clientHeight) / ITEM_HEIGHT) + SPARE_ITEMS, this.#count);
    for (const [index, row] of this.#drawn) {
      if (index >= first && index < end) continue;
      row.remove();
      this.#drawn.delete(index);
    }
    for (let index = end - 1; index >= first && this.root.clientHeight; index--) {
      if (this.#drawn.has(index)) continue;
      const row = element("div", { class: "tr-item", role: "listitem" });
      this.#sheet.insertBefore(row, this.#drawn.get(index + 1) ?? null);
      this.#drawn.set(index, row);
      this.#fillRow(row, index);
    }
    this.#sheet.style.paddingTop = `${Math.max(first * ITEM_HEIGHT - top + this.root.scrollTop, 0)}px`;
    this.choose(this.#chosen);
  }
}

/** @typedef {{t: number, type: string, source?: string} & Record<string, any>} LogEntry */

/** @param {LogEntry} entry */
function inputInWords(entry) {
  if (entry.ref) return `the credential ${entry.ref}`;
  if (entry.secret) return "something that is not logged";
  return entry.keys ? String(entry.keys).replaceAll(",", " ") : entry.text || "Enter";
}

/** @type {Record<string, (entry: LogEntry) => string>} */
const ENTRY_WORDS = {
  start: (entry) => `started ${entry.command}`,
  stdin: () => "typed",
  send: (entry) => `sent ${inputInWords(entry)}`,
  keys: (entry) => `pressed ${inputInWords(entry)}`,
  mouse: (entry) => `used the mouse: ${entry.action} ${entry.widget ?? entry.direction ?? `${entry.x},${entry.y}`}`,
  resize: (entry) => `resized to ${entry.cols}x${entry.rows}`,
  mark: (entry) => `marked ${entry.label}`,
  wait: (entry) => `waited ${formatDuration(entry.waitedMs / 1000)} (${entry.reason})`,
  prompt: (entry) => `was asked: ${entry.line}`,
  answer: (entry) => `answered ${inputInWords(entry)} (${entry.by})`,
  noAnswer: (entry) => `gave no answer: ${entry.reason}`,
  cancel: (entry) => `gave up (${entry.reason})`,
  state: (entry) => `is in the state ${entry.state}`,
  log: (entry) => `${entry.level}: ${entry.message}`,
  exit: (entry) => (entry.signal ? `was killed by ${entry.signal}` : `exited with status ${entry.exitCode}`),
};

/** @param {LogEntry} entry @returns {Item} */
function describeEntry(entry) {
  const isKnown = Object.hasOwn(ENTRY_WORDS, entry.type);
  const words = isKnown ? ENTRY_WORDS[entry.type](entry) : `${entry.type} ${entry.reason ?? entry.state ?? ""}`;
  const who = entry.source === "terminal" ? "person" : (entry.source ?? "program");
  const isBad = entry.exitCode > 0 || /^cancel|Error$/.test(entry.type) || /error|fatal/.test(entry.level);
  return { time: micros(entry.t), content: [span("tr-who", who), span("tr-text", words)], kind: isBad ? "tr-bad" : "" };
}
