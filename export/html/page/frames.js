// The data in a page. Only the chunks in use are unpacked.

/**
 * @typedef {object} Command
 * @property {string | null} command
 * @property {number} start
 * @property {number | null} duration
 * @property {number | null} exitCode
 * @property {string | null} outcome
 * @property {boolean} failed
 * @property {number} depth
 * @property {number} firstLine
 * @property {number} endLine
 * @property {number} [lastLength] of its last line, if the next prompt follows on that
 */
/**
 * @typedef {object} Manifest
 * @property {{line: number, time?: number}[]} chunks the first line of each, and the time of its first frame
 * @property {number} start
 * @property {number} end
 * @property {number} opening
 * @property {number} idleLimit
 * @property {number} speed
 * @property {string | null} windowTitle
 * @property {string} markdown of the causes
 * @property {boolean} autoplay
 * @property {boolean} loop
 * @property {number} cols
 * @property {number} rows
 * @property {number} lineCount
 * @property {number[]} activity
 * @property {Command[]} commands
 * @property {LogEntry[]} events
 */

const CHUNKS_KEPT = 12;

/** @param {Element} block */
function unpack(block) {
  const deflated = new Blob([decodeBase64(block.textContent ?? "")]).stream();
  return new Response(deflated.pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * The last index whose key is at most `wanted`, or else 0.
 * @template T
 * @param {ArrayLike<T>} items @param {(item: T) => number} keyOf @param {number} wanted
 */
function lastUpTo(items, keyOf, wanted) {
  let low = 0;
  for (let high = items.length - 1; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (keyOf(items[middle]) <= wanted) low = middle;
    else high = middle - 1;
  }
  return low;
}

class PageData {
  /** @type {Map<number, Promise<Chunk>>} the least recently used first */
  #unpacked = new Map();

  /** @param {Element} root */
  static async read(root) {
    const [manifest, ...blocks] = root.querySelectorAll(':scope > script[type="application/octet-stream"]');
    return new PageData(await unpack(manifest), blocks);
  }

  /** @param {Manifest} manifest @param {Element[]} blocks */
  constructor(manifest, blocks) {
    this.manifest = manifest;
    this.blocks = blocks;
    this.filmed = manifest.chunks.flatMap(({ time }, index) => (time === undefined ? [] : [{ time, index }]));
  }

  /** @param {number} index */
  chunk(index) {
    const chunk = this.#unpacked.get(index) ?? unpack(this.blocks[index]).then((data) => new Chunk(data));
    this.#unpacked.delete(index);
    this.#unpacked.set(index, chunk);
    if (this.#unpacked.size > CHUNKS_KEPT) this.#unpacked.delete([...this.#unpacked.keys()][0]);
    return chunk;
  }

  /** The frame that shows then, and when the next one comes. @param {number} time */
  async frameAt(time) {
    const place = lastUpTo(this.filmed, (filmed) => filmed.time, time);
    const chunk = await this.chunk(this.filmed[place].index);
    const at = lastUpTo(chunk.frames, (frame) => frame.time, time);
    return { chunk, frame: chunk.frames[at], next: (chunk.frames[at + 1] ?? this.filmed[place + 1])?.time ?? Infinity };
  }

  /** @param {number} number */
  async line(number) {
    const index = lastUpTo(this.manifest.chunks, (chunk) => chunk.line, number);
    const chunk = await this.chunk(index);
    return { chunk, number, ...chunk.lines[number - this.manifest.chunks[index].line] };
  }

  /** @param {number} from @param {number} end */
  async *lines(from, end) {
    for (let number = from; number < end; number++) yield await this.line(number);
  }

  /** The last line of the transcript that was written by then. @param {number} time */
  async lineAt(time) {
    const { chunks, lineCount, rows } = this.manifest;
    const near = this.chunksAt(time);
    // A line is stored as it leaves the screen, so up to a screen of them come later.
    const end = (chunks[near[near.length - 1] + 1]?.line ?? Infinity) + rows;
    let low = Math.max(chunks[near[0]].line - 1, 0);
    for (let high = Math.min(end, lineCount - 1); low < high; ) {
      const middle = Math.ceil((low + high) / 2);
      if ((await this.line(middle)).time <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The chunks that can have what was written then, and `more` after them. @param {number} time */
  chunksAt(time, more = 0) {
    const before = this.filmed.findLast((filmed) => filmed.time < time)?.index ?? 0;
    const after = this.filmed.find((filmed) => filmed.time > time)?.index ?? Infinity;
    return this.blocks.map((_, index) => index).slice(before, after + more + 1);
  }
}
