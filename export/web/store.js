// The store's page: its runs, a search through them, and a tab for each live session.

/** @typedef {{name: string, run: string, command: string | null, startedAt: string, duration: number | null, exitCode: number | null, live: boolean}} Run */

const POLL_MS = 500;
const POLLS_BETWEEN_LISTINGS = 10;
const SEARCH_PAUSE_MS = 250;

/** @param {Run} run */
function outcomeOf(run) {
  if (run.live) return span("tr-outcome tr-live", "live");
  if (run.exitCode === null) return span("tr-outcome", "no exit");
  return run.exitCode ? span("tr-outcome tr-bad", `status ${run.exitCode}`) : span("tr-outcome tr-good", "ok");
}

/** @param {Run} run */
function dateOf(run) {
  return span(
    "tr-time",
    new Date(run.startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  );
}

/** @param {string} href @param {(Node | string)[]} cells */
function linkRow(href, ...cells) {
  return element("li", {}, element("a", { href }, ...cells));
}

class RunsView {
  /** @type {Run[]} */
  runs = [];
  #listed = "";
  #searches = 0;
  /** The headline of each failed run, once it has been asked for. @type {Map<string, Promise<string>>} */
  #causes = new Map();
  /** @type {Promise<unknown>} */
  #lastAsked = Promise.resolve();
  #field = element("input", { type: "search", placeholder: "Search every run", "aria-label": "Search every run" });
  #list = element("ul", { class: "tr-runs" });
  #note = element("p", { class: "tr-note", role: "status" });
  root = element(
    "div",
    { class: "tr-stack" },
    this.#field,
    element("div", { class: "tr-card" }, this.#note, this.#list),
  );

  constructor() {
    this.#field.addEventListener("input", () => {
      const number = ++this.#searches;
      if (this.#field.value) setTimeout(() => number === this.#searches && this.#search(number), SEARCH_PAUSE_MS);
      else this.#showRuns();
    });
  }

  async refresh() {
    const listed = await (await call("ask/runs")).text();
    if (listed === this.#listed) return;
    this.#listed = listed;
    this.runs = JSON.parse(listed).runs;
    if (!this.#field.value) this.#showRuns();
  }

  /** One at a time, as each is a pass through a recording. @param {Run} run */
  #causeOf(run) {
    const ask = async () => (await (await call(`ask/why/${encodeURIComponent(run.run)}?lines=1`)).json()).causes;
    const cause =
      this.#causes.get(run.run) ??
      this.#lastAsked.then(ask).then(
        (causes) => String(causes[0]?.headline ?? ""),
        () => "",
      );
    if (!this.#causes.has(run.run)) this.#lastAsked = cause;
    this.#causes.set(run.run, cause);
    return cause;
  }

  /** Its command; if it failed, after its cause. @param {Run} run */
  #describe(run) {
    const text = span("tr-text", run.command ?? "");
    if (run.exitCode && !run.live)
      this.#causeOf(run).then((headline) => headline && text.prepend(span("tr-bad", headline), " \u00b7 "));
    return text;
  }

  #showRuns() {
    this.#note.textContent = this.runs.length
      ? ""
      : "The store has no runs yet. Record one with reel-record, and it appears here.";
    this.#list.replaceChildren(
      ...this.runs.map((run) => {
        const duration = span("tr-time", run.live || run.duration === null ? "" : formatDuration(run.duration));
        return linkRow(
          runAddress(run.run),
          outcomeOf(run),
          element("b", {}, run.name),
          this.#describe(run),
          dateOf(run),
          duration,
        );
      }),
    );
  }

  /** @param {number} number */
  async #search(number) {
    this.#note.textContent = "Searching\u2026";
    this.#list.replaceChildren();
    try {
      const pattern = encodeURIComponent(this.#field.value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
      const reply = await (await call(`ask/grep?ignoreCase=1&pattern=${pattern}`)).json();
      if (number === this.#searches) this.#showHits(reply);
    } catch (error) {
      this.#note.textContent = error instanceof Error ? error.message : String(error);
    }
  }

  /** @param {{matches: {run: string, text: string, first: number}[], truncated?: boolean, notes?: string}} reply */
  #showHits({ matches, truncated, notes }) {
    const runs = new Map(this.runs.map((run) => [run.run, run]));
    this.#note.textContent = [
      matches.length ? "" : "No run showed that.",
      truncated ? "There are more matches than these; search for a longer text." : "",
      ...(notes ?? "").split("\n").filter((note) => note.startsWith("warning: ")),
    ]
      .filter(Boolean)
      .join(" ");
    for (const hit of matches) {
      const run = runs.get(hit.run);
      if (!run) continue;
      const cells = [
        element("b", {}, run.name),
        span("tr-text", hit.text),
        dateOf(run),
        span("tr-time", formatClock(micros(hit.first))),
      ];
      this.#list.append(linkRow(runAddress(run.run, hit.first), outcomeOf(run), ...cells));
    }
  }
}

class StorePage {
  #runs = new RunsView();
  #tabs = tabList("Runs and live sessions");
  #runsTab = this.#tabs.appendChild(tab(() => this.#open(undefined), "Runs"));
  #body = element("main", { role: "tabpanel" });
  #status = element("p", { class: "tr-facts", role: "status" });
  /** @type {Map<string, {tab: HTMLElement, session: Session}>} */
  #sessions = new Map();
  /** @type {{name: string, view: LiveView} | undefined} */
  #shown;
  #polls = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    root.append(
      element("header", { class: "tr-summary" }, element("h1", {}, "ttyreel"), this.#status),
      this.#tabs,
      this.#body,
    );
    this.#open(undefined);
  }

  /** @param {string | undefined} name of a session; else the runs */
  #open(name) {
    const known = this.#sessions.get(name ?? "");
    const isStored = this.#runs.runs.some((run) => run.run === runOfPath(known?.session.path ?? ""));
    this.#shown?.view.close();
    this.#shown = known && { name: known.session.name, view: new LiveView(known.session, isStored) };
    this.#body.replaceChildren(this.#shown?.view.root ?? this.#runs.root);
    selectTab(this.#tabs, known?.tab ?? this.#runsTab);
  }

  /** The tab that is open stays when its session ends. @param {Session[]} sessions */
  #showTabs(sessions) {
    for (const session of sessions) {
      const known = this.#sessions.get(session.name);
      const made = known?.tab ?? this.#tabs.appendChild(tab(() => this.#open(session.name), session.name));
      made.className = session.question ? "tr-asking" : "tr-live";
      made.title = session.question ? `${session.name} waits for your answer` : session.command;
      this.#sessions.set(session.name, { tab: made, session });
    }
    for (const [name, known] of this.#sessions) {
      if (sessions.some((session) => session.name === name)) continue;
      known.tab.className = "";
      if (name === this.#shown?.name) continue;
      known.tab.remove();
      this.#sessions.delete(name);
    }
    const asking = sessions.filter((session) => session.question).map((session) => session.name);
    const live = `${sessions.length || "No"} live session${sessions.length === 1 ? "" : "s"}`;
    this.#say(asking.length ? `${live}. Waiting for your answer: ${asking.join(", ")}` : live);
    document.title = asking.length ? `(${asking.length}) ttyreel` : "ttyreel";
  }

  /** A screen reader says it each time that it is set. @param {string} words */
  #say(words) {
    if (this.#status.textContent !== words) this.#status.textContent = words;
  }

  async poll() {
    try {
      /** @type {Session[]} */
      const sessions = (await (await call("sessions")).json()).sessions.filter(
        (/** @type {Session} */ session) => session.alive,
      );
      const isSame =
        sessions.length === this.#sessions.size && sessions.every((session) => this.#sessions.has(session.name));
      if (this.#polls++ % POLLS_BETWEEN_LISTINGS === 0 || !isSame) await this.#runs.refresh();
      this.#showTabs(sessions);
    } catch {
      this.#say("reel-web does not answer. If it was started again, open its new address.");
    }
    setTimeout(() => this.poll(), POLL_MS);
  }
}

/** @param {HTMLElement} root */
function openStore(root) {
  new StorePage(root).poll();
}
