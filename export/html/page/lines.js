// Finds lines: those that hold a text, and the one that an address names.

/** @typedef {{time: number, text: string, state: State}} Hit */

/** @param {string} a @param {string} b */
function differByOneInsertion(a, b) {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  let same = 0;
  while (same < short.length && short[same] === long[same]) same++;
  return a !== b && long.endsWith(short.slice(same));
}

/**
 * Adds the lines that hold the text, whatever its case, and pauses after each chunk. Of a line that is being edited,
 * only the last form counts.
 * @param {PageData} pageData @param {string} wanted @param {Hit[]} hits
 */
async function* searchLines(pageData, wanted, hits) {
  const pattern = new RegExp(escapePattern(wanted), "i");
  const name = lineNamer();
  /** @type {Map<number, Hit>} */
  const latest = new Map();
  for (const block of pageData.blocks) {
    const chunk = new Chunk(await unpack(block));
    for (const { time, place, rows } of chunk.seen) {
      const text = chunk.textOf(...rows);
      const before = latest.get(place);
      if (!pattern.test(text)) {
        latest.delete(place);
      } else if (before && differByOneInsertion(before.text.trimEnd(), text.trimEnd())) {
        Object.assign(before, { time, text, state: name(time, text) });
      } else {
        hits.push({ time, text, state: name(time, text) });
        latest.set(place, hits[hits.length - 1]);
      }
    }
    yield;
  }
}

/** The rows of each line on the screen that has the key. @param {Chunk} chunk @param {Frame} frame @param {string} key */
function findOnScreen(chunk, frame, key) {
  /** @type {number[][]} */
  const lines = [];
  frame.rows.forEach((_, y) => (y > 0 && chunk.wraps(frame.rows[y - 1]) ? lines.at(-1)?.push(y) : lines.push([y])));
  return lines.filter((rows) => lineKey(chunk.textOf(...rows.map((y) => frame.rows[y]))) === key);
}

/** Those with the key at the first time that has any, from that time on. @param {PageData} pageData @param {number} from @param {string} key */
async function findSeen(pageData, from, key) {
  /** @type {{chunk: Chunk, index: number, time: number}[]} */
  const found = [];
  for (const number of pageData.chunksAt(from, 3)) {
    const chunk = await pageData.chunk(number);
    chunk.seen.forEach(({ time, rows }, index) => {
      const isWanted = found.length ? time === found[0].time : time >= from;
      if (isWanted && lineKey(chunk.textOf(...rows)) === key) found.push({ chunk, index, time });
    });
  }
  return found;
}

/**
 * The numbers of the transcript's lines with the key that were written then, or else the last before.
 * @param {PageData} pageData @param {number} time @param {string} key
 */
async function findInTranscript(pageData, time, key) {
  const reach = pageData.manifest.rows;
  const from = Math.max((await pageData.lineAt(time - 1)) - reach, 0);
  const to = Math.min((await pageData.lineAt(time)) + reach, pageData.manifest.lineCount - 1);
  /** @type {number[][]} */
  const [then, before] = [[], []];
  for await (const line of pageData.lines(from, to + 1))
    if (line.time <= time && lineKey(line.chunk.textOf(...line.rows)) === key)
      (line.time === time ? then : before).push(line.number);
  return then.length ? then : before.slice(-1);
}

/** The state that leads to a line of the transcript. @param {PageData} pageData @param {number} number */
async function stateOfLine(pageData, number) {
  const { chunk, time, rows } = await pageData.line(number);
  const key = lineKey(chunk.textOf(...rows));
  const nth = (await findInTranscript(pageData, time, key)).indexOf(number);
  return { t: String(time / SECOND), line: nth > 0 ? `${key}.${nth}` : key };
}

/**
 * A screenful of lines, with the chosen one marked in its upper part.
 * @param {{chunk: Chunk, rows: number[]}[]} lines @param {number} chosen @param {number} height
 */
function screenAround(lines, chosen, height) {
  const rows = lines.flatMap(({ chunk, rows }, index) =>
    (rows.length ? rows : [0]).map((number) => ({ chunk, number, isMarked: index === chosen })),
  );
  const room = Math.floor(Math.max(height - lines[chosen].rows.length, 0) / 3);
  const top = Math.max(rows.findIndex((row) => row.isMarked) - room, 0);
  return rows.slice(top, top + height);
}

/**
 * @typedef {object} Found
 * @property {number} time
 * @property {number} [number] in the transcript
 * @property {number[]} [marked] the rows of that moment's screen that have it
 * @property {ShownRow[]} [scrolled] else a screen from within the write that it came and went in
 */

/** @param {PageData} pageData @param {number} wanted @param {string} line as in an address @returns {Promise<Found>} */
async function locateLine(pageData, wanted, line) {
  const [key, count] = line.split(".");
  const seen = await findSeen(pageData, wanted, key);
  const standing = await pageData.frameAt(wanted);
  const time = findOnScreen(standing.chunk, standing.frame, key).length || !seen.length ? wanted : seen[0].time;
  const written = seen[0]?.time === time ? seen : [];
  const nth = Math.max(Math.min(Number(count) || 0, written.length - 1), 0);
  const numbers = await findInTranscript(pageData, time, key);
  const number = numbers[Math.min(nth, numbers.length - 1)];
  const { chunk, frame } = await pageData.frameAt(time);
  // Of lines that are alike, the last are those that are still on the screen.
  const marked = findOnScreen(chunk, frame, key).at(nth - Math.max(written.length, 1));
  if (marked || (!written.length && number === undefined)) return { time, number, marked };
  const height = frame.rows.length;
  if (number === undefined) {
    const { chunk, index } = written[nth];
    const others = chunk.seen.filter(
      (other, at) => at === index || (other.time === time && other.place !== chunk.seen[index].place),
    );
    const lines = others.map(({ rows }) => ({ chunk, rows }));
    return { time, scrolled: screenAround(lines, others.indexOf(chunk.seen[index]), height) };
  }
  const from = Math.max(number - height, 0);
  const lines = [];
  for await (const near of pageData.lines(from, Math.min(number + height, pageData.manifest.lineCount)))
    if (near.number <= number || near.time <= time) lines.push(near);
  return { time, number, scrolled: screenAround(lines, number - from, height) };
}
