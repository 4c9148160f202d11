// A page's state, which lives in the fragment of its address, so that links, Back and reloading restore it.

/** @typedef {Record<string, string | undefined>} State */

/** Browsers refuse to change the address as often as a slider moves. */
const ADDRESS_PAUSE_MS = 50;

/** @param {State} state */
function formatAddress(state) {
  const given = Object.entries(state).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#${new URLSearchParams(given)}`;
}

/** @param {string} url @returns {State} */
function parseAddress(url) {
  return Object.fromEntries(new URLSearchParams(new URL(url).hash.slice(1)));
}

/** Seconds, or a clock such as 1:09. @param {string | undefined} text */
function parseTime(text) {
  const seconds = (text ?? "").split(":").reduce((sum, part) => 60 * sum + parseFloat(part), 0);
  return Number.isFinite(seconds) ? micros(seconds) : undefined;
}

/** With its time, this names a line in an address. It is a checksum of the line's start. @param {string} text */
function lineKey(text) {
  let sum = 0x811c9dc5;
  for (const character of text.trim().slice(0, 200)) sum = Math.imul(sum ^ character.charCodeAt(0), 0x1000193);
  return (sum >>> 0).toString(36);
}

/** Gives the state for each line in turn, and numbers those that are alike. */
function lineNamer() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return (/** @type {number} */ time, /** @type {string} */ text) => {
    const key = lineKey(text);
    const nth = counts.get(`${time} ${key}`) ?? 0;
    counts.set(`${time} ${key}`, nth + 1);
    return { t: String(time / SECOND), line: nth ? `${key}.${nth}` : key };
  };
}

class Address {
  state = parseAddress(location.href);
  #pending = 0;
  #follow;

  /** @param {(state: State) => unknown} follow makes the page show a state */
  constructor(follow) {
    this.#follow = follow;
    // By the time of the event, a timer may have put the old state back into `location`.
    addEventListener("hashchange", (event) => {
      clearTimeout(this.#pending);
      follow((this.state = parseAddress(event.newURL)));
    });
  }

  #write() {
    clearTimeout(this.#pending);
    history.replaceState(null, "", formatAddress(this.state));
  }

  /** A step that Back undoes. @param {State} changes */
  go(changes) {
    const next = { ...this.state, ...changes };
    this.#write();
    if (formatAddress(next) !== formatAddress(this.state)) history.pushState(null, "", formatAddress(next));
    this.#follow((this.state = next));
  }

  /** A small change, such as a key typed or a slider moved. @param {State} changes */
  adjust(changes) {
    clearTimeout(this.#pending);
    this.#pending = setTimeout(() => this.#write(), ADDRESS_PAUSE_MS);
    this.#follow((this.state = { ...this.state, ...changes }));
  }
}
