// The store's runs: their list, the causes that they share, and a search through them.

/** @typedef {{name: string, run: string, command: string | null, startedAt: string, duration: number | null, exitCode: number | null, live: boolean}} Run */
/** @typedef {{headline: string, test: string | null}} Cause */

const SEARCH_PAUSE_MS = 250;
const HITS_A_RUN = 5;
const RUNS_WITH_HITS = 30;

/** A session that is kept stays reachable after it has ended. @param {Run} run */
function outcomeOf(run) {
  if (run.exitCode === null) return run.live ? "live" : "no exit";
  return run.exitCode ? "failed" : "ok";
}

/** The same for causes that differ only in numbers. @param {Cause} cause */
function causeKey(cause) {
  return lineKey(cause.test ?? cause.headline.replace(/\w*\d\w*/g, "0"));
}

/** @param {Run} run @param {Node} text @param {State} state */
function runLink(run, text, state = {}) {
  const outcome = outcomeOf(run);
  const tone = { live: "tr-live", failed: "tr-bad", ok: "tr-good", "no exit": "" }[outcome];
  const date = new Date(run.startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return element(
    "a",
    { class: "tr-run", href: runAddress(run.run, state) },
    span(`tr-outcome ${tone}`, outcome === "failed" ? `status ${run.exitCode}` : outcome),
    element("b", {}, run.name),
    text,
    span("tr-time", date),
    span("tr-time", outcome === "live" || run.duration === null ? "" : formatDuration(run.duration)),
  );
}

/** @param {HTMLSelectElement} select @param {string} any @param {string[]} choices */
function offer(select, any, choices, chosen = "") {
  const all = [...new Set([...choices, chosen])].filter(Boolean);
  if (select.length !== all.length + 1 || all.some((choice, i) => select.options[i + 1].value !== choice))
    select.replaceChildren(new Option(any, ""), ...all.map((choice) => new Option(choice)));
  select.value = chosen;
}

class RunsView {
  /** @type {Run[]} */
  runs = [];
  #listed = "";
  /** @type {Map<string, Cause | undefined>} of each failed run that has been asked about */
  #causes = new Map();
  #isAskingWhy = false;
  #search = new AbortController();
  #field = element("input", { type: "search", placeholder: "Search every run", "aria-label": "Search every run" });
  #name = element("select", { "aria-label": "Name" });
  #outcome = element("select", { "aria-label": "Outcome" });
  #groups = element("ul", { class: "tr-runs tr-card", "aria-label": "Causes that runs share" });
  #list = element("ul", { class: "tr-runs", "aria-label": "Runs" });
  #note = element("p", { class: "tr-note", role: "status" });
  root = element(
    "div",
    { class: "tr-stack" },
    element("div", { class: "tr-filters" }, this.#field, this.#name, this.#outcome),
    this.#groups,
    element("div", { class: "tr-card" }, this.#note, this.#list),
  );

  /** @param {Address} address */
  constructor(address) {
    this.address = address;
    this.#field.addEventListener("input", () => address.adjust({ q: this.#field.value }));
    this.#name.addEventListener("change", () => address.go({ name: this.#name.value }));
    this.#outcome.addEventListener("change", () => address.go({ outcome: this.#outcome.value }));
  }

  async refresh() {
    const { runs } = await call("ask/runs");
    // A live run grows all the time, which is no reason to search again.
    const listed = JSON.stringify(runs.map((/** @type {Run} */ run) => [run.run, outcomeOf(run)]));
    if (listed === this.#listed) return;
    this.#listed = listed;
    this.runs = runs;
    this.show();
    this.#askWhy();
  }

  /** One at a time, as each is a pass through a recording. */
  async #askWhy() {
    if (this.#isAskingWhy) return;
    this.#isAskingWhy = true;
    for (let run; (run = this.runs.find((any) => any.exitCode && !this.#causes.has(any.run))); ) {
      const { causes = [] } = await call(`ask/why/${encodeURIComponent(run.run)}?lines=1`).catch(() => ({}));
      this.#causes.set(run.run, causes[0]);
      this.#showGroups();
      const link = [...this.#list.querySelectorAll("[data-run]")].find(
        (any) => any.getAttribute("data-run") === run?.run,
      );
      if (this.address.state.cause) this.show();
      else link?.replaceWith(this.#describe(run));
    }
    this.#isAskingWhy = false;
  }

  /** Its command; if it failed, after its cause. @param {Run} run */
  #describe(run) {
    const cause = this.#causes.get(run.run);
    const words = cause ? [span("tr-bad", cause.headline), " \u00b7 "] : [];
    return element("span", { class: "tr-text", "data-run": run.run }, ...words, run.command ?? "");
  }

  #filtered(byCause = this.address.state.cause) {
    const { name, outcome } = this.address.state;
    return this.runs.filter((run) => {
      const cause = this.#causes.get(run.run);
      const hasCause = !byCause || (cause && causeKey(cause) === byCause);
      return (!name || run.name === name) && (!outcome || outcomeOf(run) === outcome) && hasCause;
    });
  }

  #showGroups() {
    const { state } = this.address;
    /** @type {Map<string, Cause[]>} */
    const groups = new Map();
    for (const run of this.#filtered("")) {
      const cause = this.#causes.get(run.run);
      if (cause) groups.set(causeKey(cause), [...(groups.get(causeKey(cause)) ?? []), cause]);
    }
    const shared = [...groups].filter(([key, causes]) => causes.length > 1 || key === state.cause);
    const items = shared
      .sort((a, b) => b[1].length - a[1].length)
      .map(([key, causes]) => {
        const isChosen = key === state.cause;
        const href = formatAddress({ ...state, cause: isChosen ? "" : key });
        const cells = [span("tr-outcome tr-bad", countOf(causes.length, "run")), span("tr-text", causes[0].headline)];
        return element(
          "li",
          {},
          element("a", { class: "tr-group", href }, ...cells, span("tr-time", isChosen ? "Show all runs" : "")),
        );
      });
    this.#groups.replaceChildren(...items);
    this.#groups.hidden = !items.length;
  }

  show() {
    const { q = "", name, outcome } = this.address.state;
    if (this.#field.value !== q) this.#field.value = q;
    offer(this.#name, "Any name", this.runs.map((run) => run.name).sort(), name);
    offer(this.#outcome, "Any outcome", ["failed", "ok", "live", "no exit"], outcome);
    this.#showGroups();
    this.#search.abort();
    const { signal } = (this.#search = new AbortController());
    const has = (/** @type {string | null} */ text) => text?.toLowerCase().includes(q.toLowerCase());
    const runs = this.#filtered().filter((run) => has(run.name));
    this.#list.replaceChildren(...runs.map((run) => element("li", {}, runLink(run, this.#describe(run)))));
    const ifNone = this.runs.length
      ? "No run fits these filters."
      : "The store has no runs yet. Record one with reel-record, and it appears here.";
    this.#note.textContent = q ? "Searching\u2026" : runs.length || !this.#listed ? "" : ifNone;
    if (!q || !this.#listed) return;
    setTimeout(
      () => this.#find(q, signal).catch((error) => signal.aborted || (this.#note.textContent = error.message)),
      SEARCH_PAUSE_MS,
    );
  }

  /** Counts come first, so that no run is crowded out by another's hits. @param {string} wanted @param {AbortSignal} signal */
  async #find(wanted, signal) {
    const query = new URLSearchParams({ ignoreCase: "1", pattern: escapePattern(wanted) });
    const { matches, notes = "" } = await call(`ask/grep?count=1&${query}`, { signal });
    await this.refresh();
    signal.throwIfAborted();
    const counts = new Map(matches.map((/** @type {{run: string, count: number}} */ { run, count }) => [run, count]));
    const runs = this.#filtered().filter((run) => counts.get(run.run));
    const warnings = notes.split("\n").filter((/** @type {string} */ note) => note.startsWith("warning: "));
    this.#note.textContent = [runs.length || this.#list.firstChild ? "" : "No run showed that.", ...warnings]
      .join(" ")
      .trim();
    const items = runs.map((run) => {
      const link = runLink(run, span("tr-text", countOf(counts.get(run.run), "line")), { q: wanted });
      return this.#list.appendChild(element("li", {}, link));
    });
    for (const [index, run] of runs.slice(0, RUNS_WITH_HITS).entries()) {
      /** @type {{matches: {text: string, first: number}[]}} */
      const hits = await call(`ask/grep/${encodeURIComponent(run.run)}?${query}`, { signal });
      const name = lineNamer();
      for (const { text, first } of hits.matches.slice(0, HITS_A_RUN)) {
        const href = runAddress(run.run, { ...name(micros(first), text), q: wanted });
        items[index].append(
          element("a", { class: "tr-hit", href }, span("tr-time", formatClock(micros(first))), excerpt(text, wanted)),
        );
      }
    }
  }
}
