// What stands beside the player: commands, transcript, events and hits. Each follows the address.

const MAX_HITS = 5000;
const TYPING_PAUSE_MS = 150;

/** @typedef {{name: string, root: HTMLElement, follow: (state: State, found: Found) => unknown}} Panel */

/** @param {number} time @returns {State} */
function stateOfTime(time) {
  return { t: String(time / SECOND), line: "", command: "" };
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

/** @param {Command[]} commands @param {number} time */
function commandAt(commands, time) {
  return lastUpTo(commands, (command) => micros(command.start), time);
}

/** Its end. A time may not be enough to name it, as in a log that has none. @param {PageData} pageData @param {number} index */
async function stateOfCommand(pageData, index) {
  const { commands } = pageData.manifest;
  const { firstLine, endLine } = commands[index];
  const time = endOf(commands[index], pageData.manifest);
  if (commandAt(commands, time) === index) return stateOfTime(time);
  const last = endLine > firstLine ? await stateOfLine(pageData, endLine - 1) : stateOfTime(time);
  return { ...last, command: String(index + 1) };
}

/** @param {PageData} pageData @param {Address} address @returns {Panel} */
function commandsPanel(pageData, address) {
  const { commands } = pageData.manifest;
  const output = new OutputList(pageData, address, "Output of the command");
  const list = new LongList("Commands", async (index) => address.go(await stateOfCommand(pageData, index)));
  list.root.classList.add("tr-commands");
  list.fill(commands.length, (index) => commandItem(commands[index]), "");
  const buttons = [
    copyButton("Copy command", "c", () => commands[list.chosen].command ?? ""),
    copyButton("Copy output", "o", () => output.wholeText()),
  ];
  const follow = (/** @type {State} */ state, /** @type {Found} */ { time, number = -1 }) => {
    const named = Number(state.command) - 1;
    const owner = commands.findLastIndex(({ firstLine, endLine }) => number >= firstLine && number < endLine);
    const index = commands[named] ? named : owner >= 0 ? owner : commandAt(commands, time);
    const { firstLine, endLine, lastLength } = commands[index];
    if (index !== list.chosen) output.fill(firstLine, Math.max(endLine, firstLine), "It printed nothing.", lastLength);
    list.choose(index);
    output.turnTo(number, endLine - 1);
  };
  const root = element("div", {}, list.root, element("div", { class: "tr-actions" }, ...buttons), output.list.root);
  return { name: "Commands", root, follow };
}

/** @param {PageData} pageData @param {Address} address @returns {Panel} */
function transcriptPanel(pageData, address) {
  const output = new OutputList(pageData, address, "Transcript");
  output.fill(0, pageData.manifest.lineCount, "Nothing stood on the main screen.");
  const actions = element(
    "div",
    { class: "tr-actions" },
    copyButton("Copy all", "o", () => output.wholeText()),
  );
  return {
    name: "Transcript",
    root: element("div", {}, actions, output.list.root),
    follow: async (_, { time, number }) => output.turnTo(number, number ?? (await pageData.lineAt(time))),
  };
}

/** @param {PageData} pageData @param {Address} address @returns {Panel} */
function eventsPanel(pageData, address) {
  const { events } = pageData.manifest;
  const list = new LongList("Events", (index) => {
    list.choose(index);
    address.go(stateOfTime(micros(events[index].t)));
  });
  list.fill(events.length, (index) => describeEntry(events[index]), "This recording has no event log.");
  const follow = (/** @type {State} */ _, /** @type {Found} */ { time }) =>
    micros(events[list.chosen]?.t) === time || list.choose(lastUpTo(events, (entry) => micros(entry.t), time));
  return { name: "Events", root: element("div", {}, list.root), follow };
}

class HitsPanel {
  name = "Hits";
  /** @type {Hit[]} */
  #hits = [];
  #wanted = "";
  #status = element("p", { class: "tr-status", role: "status" });
  /** @type {Promise<unknown>} */
  #searching = Promise.resolve();

  /** @param {PageData} pageData @param {Address} address */
  constructor(pageData, address) {
    this.pageData = pageData;
    this.address = address;
    this.list = new LongList("Hits", (index) => address.go({ ...this.#hits[index].state, command: "" }));
    this.root = element("div", {}, this.#status, this.list.root);
  }

  /** @param {string} wanted */
  async #search(wanted) {
    /** @type {Hit[]} */
    const hits = (this.#hits = []);
    const show = () => {
      const itemAt = (/** @type {number} */ index) => ({
        time: hits[index].time,
        content: [excerpt(hits[index].text, wanted)],
      });
      this.list.fill(Math.min(hits.length, MAX_HITS), itemAt, "");
      this.#chooseCurrent();
    };
    this.#status.textContent = "Searching\u2026";
    show();
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    const search = searchLines(this.pageData, wanted, hits);
    while (hits === this.#hits && hits.length <= MAX_HITS && !(await search.next()).done)
      if (hits === this.#hits && hits.length && !this.list.count) show();
    if (hits !== this.#hits) return;
    show();
    this.#status.textContent =
      hits.length > MAX_HITS ? `The first ${countOf(MAX_HITS, "line")}` : countOf(hits.length, "line");
  }

  #chooseCurrent() {
    const { t, line } = this.address.state;
    this.list.choose(this.#hits.findIndex(({ state }) => state.t === t && state.line === line));
  }

  /** @param {State} state */
  follow({ q = "" }) {
    if (q !== this.#wanted) this.#searching = this.#search((this.#wanted = q));
    this.#chooseCurrent();
  }

  /** @param {number} step */
  async pickNext(step) {
    await this.#searching;
    this.list.pickNext(step);
  }
}

class SidePanels {
  field = element("input", {
    type: "search",
    placeholder: "Search all that was shown ( / )",
    "aria-label": "Search all that was shown",
  });
  #tabs = tabList("Views");
  #body = element("div", { class: "tr-panel", role: "tabpanel" });
  root = element("aside", { class: "tr-side" }, this.field, this.#tabs, this.#body);

  /** @param {PageData} pageData @param {Address} address */
  constructor(pageData, address) {
    const hits = new HitsPanel(pageData, address);
    const first = pageData.manifest.commands.length ? [commandsPanel(pageData, address)] : [];
    /** @type {{panel: Panel, id: string, tab: HTMLElement}[]} */
    this.panels = [...first, transcriptPanel(pageData, address), eventsPanel(pageData, address), hits].map((panel) => {
      const id = panel.name.toLowerCase();
      return { panel, id, tab: this.#tabs.appendChild(tab(() => address.go({ tab: id }), panel.name)) };
    });
    this.field.addEventListener("input", () => address.adjust({ q: this.field.value, tab: "" }));
    this.field.addEventListener("keydown", (event) => {
      const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) hits.pickNext(step);
      else if (event.key === "Escape") this.field.blur();
      else return;
      event.preventDefault();
    });
  }

  /** @param {State} state @param {Found} found */
  follow(state, found) {
    const offered = this.panels.filter(({ id }) => id !== "hits" || state.q);
    const { panel, tab } = offered.find(({ id }) => id === (state.tab || "hits")) ?? offered[0];
    for (const other of this.panels) other.tab.hidden = !offered.includes(other);
    if (this.field.value !== (state.q ?? "")) this.field.value = state.q ?? "";
    selectTab(this.#tabs, tab);
    this.#body.setAttribute("aria-label", panel.name);
    if (!this.#body.contains(panel.root)) this.#body.replaceChildren(panel.root);
    panel.follow(state, found);
  }
}
