// Some lines of the transcript, in the terminal's colours, to read, to pick from and to copy.

class OutputList {
  #first = 0;
  #lastLength = Infinity;
  /** That of the selection is read ahead, as a browser wants it at once. @type {string | Promise<string> | undefined} */
  #selected;
  #selectedPlaces = "";

  /** @param {PageData} pageData @param {Address} address @param {string} label */
  constructor(pageData, address, label) {
    this.pageData = pageData;
    this.list = new LongList(label, async (index) => {
      this.list.choose(index);
      address.go({ ...(await stateOfLine(pageData, this.#first + index)), command: "" });
    });
    this.list.root.classList.add("tr-screen", "tr-output");
    pageData.frameAt(Infinity).then(({ chunk }) => applyDeclarations(this.list.root, chunk.data.ground));
    document.addEventListener("selectionchange", () => this.#readSelection());
    // A quick copy can come before the event that tells of the selection.
    onCopy(() => this.#readSelection());
  }

  #readSelection() {
    const [from, to] = selectedPlaces(this.list.root, this.list.count) ?? [];
    const places = JSON.stringify([this.#first, this.list.count, from, to]);
    if (places === this.#selectedPlaces) return this.#selected;
    this.#selectedPlaces = places;
    const reading = (this.#selected = from && this.text(from, to));
    reading?.then((text) => this.#selected === reading && (this.#selected = text));
    return reading;
  }

  /** @param {number} first @param {number} end @param {string} ifEmpty @param {number} lastLength */
  fill(first, end, ifEmpty, lastLength = Infinity) {
    this.#first = first;
    this.#lastLength = lastLength;
    const itemAt = async (/** @type {number} */ index) => {
      const { chunk, time, rows } = await this.pageData.line(first + index);
      let left = first + index === end - 1 ? lastLength : Infinity;
      const parts = rows.flatMap((row) => {
        const drawn = left > 0 ? chunk.drawRow(row, left) : [];
        left -= chunk.textOf(row).length;
        return drawn;
      });
      return { time, content: [element("span", { class: "tr-line", "data-line": String(index) }, ...parts)] };
    };
    this.list.fill(end - first, itemAt, ifEmpty);
  }

  /** Shows that line if it has it, and else the one with the other number. @param {number | undefined} number @param {number} otherwise */
  turnTo(number, otherwise) {
    const index = (number ?? -1) - this.#first;
    if (index >= 0 && index < this.list.count) return this.list.choose(index);
    this.list.choose(-1);
    return this.list.reveal(otherwise - this.#first);
  }

  /** @param {Place} from @param {Place} to */
  async text(from = { line: 0, offset: 0 }, to = { line: this.list.count - 1, offset: Infinity }) {
    const lines = [];
    const end = to.line === this.list.count - 1 ? Math.min(to.offset, this.#lastLength) : to.offset;
    for await (const { chunk, rows } of this.pageData.lines(this.#first + from.line, this.#first + to.line + 1))
      lines.push({ text: chunk.textOf(...rows), wraps: chunk.wraps(rows.at(-1) ?? 0) });
    return joinLines(lines, from.offset, end);
  }

  /** As the program printed it, with a final newline if there was one. */
  async wholeText() {
    const text = (await this.text()).replace(/\n+$/, "");
    return text && this.#lastLength === Infinity ? `${text}\n` : text;
  }
}
