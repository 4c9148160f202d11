// A run's page: the player, beside its commands, transcript and events, and a search through them.

const MOST_HITS = 5000;
const TYPING_PAUSE_MS = 150;
const SHOWN_BEFORE_HIT = 24;

/** Browsers refuse to change the address as often as a slider moves. */
const ADDRESS_PAUSE_MS = 50;

/** @param {PageData} pageData @param {number} number @returns {Promise<Item>} */
async function transcriptItem(pageData, number) {
  const { chunk, time, rows } = await pageData.line(number);
  return { time, content: [span("tr-row", ...rows.flatMap((row) => chunk.drawRow(row)))] };
}

/** A list in the terminal's colours. @param {Player} player @param {string} label */
function outputList(player, label) {
  const list = new LongList(label, (time) => player.seek(time));
  list.root.classList.add("tr-screen", "tr-output");
  player.pageData.frameAt(Infinity).then(({ chunk }) => applyDeclarations(list.root, chunk.data.ground));
  return list;
}

/** @param {Command} command @returns {Item} */
function commandItem(command) {
  const verdict = command.outcome === "failed" && command.exitCode ? `status ${command.exitCode}` : command.outcome;
  const content = [
    span("tr-text", "  ".repeat(command.depth) + (command.command ?? "(its text is not known)")),
    span("tr-time", command.duration === null ? "" : formatDuration(command.duration)),
    span("tr-verdict", verdict === "passed" ? "ok" : (verdict ?? "")),
  ];
  return { time: micros(command.start), content, kind: command.failed ? "tr-bad" : "" };
}

/** @typedef {{root: HTMLElement, onShow?: () => unknown}} Panel */

/** @param {Player} player @returns {Panel} */
function commandsPanel(player) {
  const { pageData } = player;
  const { commands } = pageData.manifest;
  const output = outputList(player, "Output of the command");
  const showOutput = (/** @type {Command} */ { firstLine, endLine }) => {
    output.fill(endLine - firstLine, (index) => transcriptItem(pageData, firstLine + index), "It printed nothing.");
    output.reveal(endLine - firstLine);
  };
  const list = new LongList("Commands", (_, index) => {
    showOutput(commands[index]);
    player.seek(endOf(commands[index], pageData.manifest));
  });
  list.root.classList.add("tr-commands");
  list.fill(commands.length, (index) => commandItem(commands[index]), "");
  const onShow = () => {
    const current = lastUpTo(commands, (command) => micros(command.start), player.time);
    list.choose(current);
    list.reveal(current);
    showOutput(commands[current]);
  };
  return { root: element("div", {}, list.root, output.root), onShow };
}

/** @param {Player} player @returns {Panel} */
function transcriptPanel(player) {
  const { pageData } = player;
  const list = outputList(player, "Transcript");
  list.fill(
    pageData.manifest.lineCount,
    (index) => transcriptItem(pageData, index),
    "Nothing stood on the main screen.",
  );
  return { root: element("div", {}, list.root), onShow: async () => list.reveal(await pageData.lineAt(player.time)) };
}

/** @param {Player} player @returns {Panel} */
function eventsPanel(player) {
  const { events } = player.pageData.manifest;
  const list = new LongList("Events", (time) => player.seek(time));
  list.fill(events.length, (index) => describeEntry(events[index]), "This recording has no event log.");
  return { root: element("div", {}, list.root) };
}

/** @param {{time: number, text: string, from: number, to: number}} hit @returns {Item} */
function hitItem({ time, text, from, to }) {
  const before = (from > SHOWN_BEFORE_HIT ? "\u2026" : "") + text.slice(Math.max(from - SHOWN_BEFORE_HIT, 0), from);
  return { time, content: [span("tr-text", before, element("mark", {}, text.slice(from, to)), text.slice(to))] };
}

/** @param {Player} player @param {HTMLInputElement} field @returns {Panel} */
function searchPanel(player, field) {
  const list = new LongList("Hits", (time) => player.seek(time));
  const status = element("p", { class: "tr-status", role: "status" });
  let searches = 0;
  const search = async (/** @type {number} */ number) => {
    /** @type {Item[]} */
    const hits = [];
    for await (const found of player.pageData.search(field.value)) {
      if (number !== searches) return;
      hits.push(...found.slice(0, MOST_HITS - hits.length).map(hitItem));
      if (found.length) list.fill(hits.length, (index) => hits[index], "");
      if (hits.length === MOST_HITS) break;
    }
    const count = hits.length === 1 ? "1 line" : `${hits.length || "No"} lines`;
    status.textContent = hits.length === MOST_HITS ? `The first ${count}` : count;
  };
  const onShow = () => {
    const number = ++searches;
    status.textContent = field.value ? "Searching\u2026" : "";
    list.fill(0, () => ({ time: 0, content: [] }), "");
    setTimeout(() => number === searches && field.value && search(number), TYPING_PAUSE_MS);
  };
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter") list.root.querySelector("a")?.click();
  });
  return { root: element("div", {}, status, list.root), onShow };
}

/** @param {Player} player */
function sidePanels(player) {
  const label = "Search all that was shown";
  const field = element("input", { type: "search", placeholder: `${label} ( / )`, "aria-label": label });
  const tabs = tabList("Views");
  const body = element("div", { class: "tr-panel", role: "tabpanel" });
  const add = (/** @type {string} */ name, /** @type {Panel} */ panel) => {
    const made = tab(() => {
      selectTab(tabs, made);
      body.setAttribute("aria-label", name);
      if (!body.contains(panel.root)) body.replaceChildren(panel.root);
      panel.onShow?.();
    }, name);
    return tabs.appendChild(made);
  };
  if (player.pageData.manifest.commands.length) add("Commands", commandsPanel(player));
  add("Transcript", transcriptPanel(player));
  add("Events", eventsPanel(player));
  const hits = add("Hits", searchPanel(player, field));
  const showFirst = () => tabs.querySelector("button")?.click();
  hits.hidden = true;
  field.addEventListener("input", () => {
    hits.hidden = !field.value;
    if (field.value) hits.click();
    else showFirst();
  });
  return { root: element("aside", { class: "tr-side" }, field, tabs, body), field, showFirst };
}

/** Only reel-web can make these. Returns them, and what to call with each moment. @param {Manifest} manifest */
function downloads(manifest) {
  const run = location.pathname.split("/").at(-1);
  const range = { from: manifest.start, to: manifest.end };
  const picture = element("a", { download: `${run}.png` }, "Picture of this moment");
  const clip = element("a", { download: `${run}.gif` });
  let now = 0;
  const update = (time = now) => {
    now = time;
    picture.href = `../picture/${run}?at=${time / SECOND}`;
    clip.href = `../clip/${run}?from=${range.from / SECOND}&to=${range.to / SECOND}`;
    clip.textContent = `Clip of ${formatClock(range.from)}\u2013${formatClock(range.to)}`;
  };
  const setEnd = (/** @type {"from" | "to"} */ end) => () => {
    range[end] = now;
    if (range.from > range.to) Object.assign(range, end === "from" ? { to: manifest.end } : { from: manifest.start });
    update();
  };
  const ends = [
    button("Start the clip here", setEnd("from"), "Start here"),
    button("End the clip here", setEnd("to"), "End here"),
  ];
  return { root: element("div", { class: "tr-controls tr-downloads" }, picture, clip, ...ends), update };
}

/** @param {string} address @param {number} otherwise */
function timeInAddress(address, otherwise) {
  const seconds = parseFloat(new URLSearchParams(new URL(address).hash.slice(1)).get("t") ?? "");
  return Number.isFinite(seconds) ? micros(seconds) : otherwise;
}

/** @param {HTMLElement} root */
async function openReport(root) {
  const player = new Player(await PageData.read(root));
  const { manifest } = player.pageData;
  const served = location.search === "?served" ? downloads(manifest) : undefined;
  await player.seek(timeInAddress(location.href, manifest.opening));
  const side = sidePanels(player);
  root.querySelector(".tr-still")?.replaceWith(element("main", { class: "tr-columns" }, player.root, side.root));
  side.showFirst();
  if (served) {
    root.prepend(element("nav", {}, element("a", { href: "../" }, "\u2190 All runs")));
    player.root.append(served.root);
    served.update(player.time);
  }
  let pending = 0;
  player.onRest = (time) => {
    served?.update(time);
    clearTimeout(pending);
    pending = setTimeout(() => history.replaceState(null, "", `#t=${time / SECOND}`), ADDRESS_PAUSE_MS);
  };
  // By the time of the event, that timer may have put the old moment back into `location`.
  addEventListener("hashchange", (event) => player.seek(timeInAddress(event.newURL, manifest.opening)));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === side.field) return player.takeKey(event);
    event.preventDefault();
    side.field.select();
  });
}
