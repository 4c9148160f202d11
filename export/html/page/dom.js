// Elements, and words for times. Text only ever enters a page as a text node.

/** Times are microseconds, as in the rest of ttyreel. */
const SECOND = 1e6;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} name @param {(Node | string)[]} children */
function span(name, ...children) {
  return element("span", { class: name }, ...children);
}

/** @param {string} label @param {() => unknown} act @param {(Node | string)[]} children */
function button(label, act, ...children) {
  const made = element("button", { type: "button", "aria-label": label, title: label }, ...children);
  made.addEventListener("click", act);
  return made;
}

/** @param {string} outline the data of a path, on 16 by 16 */
function icon(outline) {
  const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(picture.namespaceURI, "path")).setAttribute("d", outline);
  return picture;
}

/** @param {number} seconds */
function micros(seconds) {
  return Math.round(seconds * SECOND);
}

/** @param {number} time */
function formatClock(time) {
  const seconds = Math.floor(time / SECOND);
  const minutes = Math.floor(seconds / 60);
  const twoDigits = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  return `${minutes >= 60 ? `${Math.floor(minutes / 60)}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds)}`;
}

/** @param {number} seconds */
function formatDuration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : formatClock(micros(seconds));
}

/**
 * A row of tabs, with the arrow keys between them.
 * @param {string} label
 */
function tabList(label) {
  const list = element("div", { class: "tr-tabs", role: "tablist", "aria-label": label });
  list.addEventListener("keydown", (event) => {
    const tabs = [...list.querySelectorAll("button")].filter((tab) => !tab.hidden);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = tabs.at((tabs.findIndex((tab) => tab === event.target) + step) % tabs.length);
    next?.focus();
    next?.click();
    event.stopPropagation();
  });
  return list;
}

/** @param {() => unknown} act @param {(Node | string)[]} children */
function tab(act, ...children) {
  const made = element("button", { type: "button", role: "tab", "aria-selected": "false" }, ...children);
  made.addEventListener("click", act);
  return made;
}

/** @param {HTMLElement} list @param {HTMLElement | undefined} chosen */
function selectTab(list, chosen) {
  for (const other of list.children) {
    other.setAttribute("aria-selected", String(other === chosen));
    other.setAttribute("tabindex", other === chosen ? "0" : "-1");
  }
}

/** @param {number} count @param {string} noun */
function countOf(count, noun) {
  return `${count ? count.toLocaleString("en") : "No"} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
function escapePattern(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The part of a line around a text that it has, with that marked. @param {string} line @param {string} wanted */
function excerpt(line, wanted) {
  const [before, after] = [24, 200];
  const from = Math.max(line.search(new RegExp(escapePattern(wanted), "i")), 0);
  const to = from + wanted.length;
  const start = (from > before ? "\u2026" : "") + line.slice(Math.max(from - before, 0), from);
  const end = line.slice(to, to + after) + (line.length > to + after ? "\u2026" : "");
  return span("tr-text", start, element("mark", {}, line.slice(from, to)), end);
}

/** Scrolls only the box, and only if it must. @param {HTMLElement} box @param {Element} child */
function scrollWithin(box, child) {
  const [outer, inner] = [box.getBoundingClientRect(), child.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.top + box.clientHeight)
    box.scrollTop += inner.top - outer.top - Math.max(box.clientHeight - inner.height, 0) / 2;
}
