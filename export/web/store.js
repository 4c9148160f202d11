// The store's page: its runs, and a tab for each live session.

const SCREEN_PAUSE_MS = 50;
const SESSIONS_PAUSE_MS = 500;
const RUNS_PAUSE_MS = 5000;

class StorePage {
  #address = new Address(() => this.#follow());
  #runs = new RunsView(this.#address);
  #tabs = tabList("Runs and live sessions");
  #runsTab = this.#tabs.appendChild(tab(() => this.#address.go({ session: "" }), "Runs"));
  #body = element("div", { role: "tabpanel" });
  #status = element("p", { class: "tr-facts", role: "status" });
  /** @type {Map<string, HTMLElement>} by the session's name */
  #sessionTabs = new Map();
  /** @type {Session[]} */
  #sessions = [];
  /** @type {LiveView | undefined} */
  #view;
  #sessionsDue = 0;
  #runsDue = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    root.append(
      element("header", { class: "tr-summary" }, element("h1", {}, "ttyreel"), this.#status),
      element("main", {}, this.#tabs, this.#body),
    );
    this.#follow();
  }

  /** @param {Session | undefined} session */
  #open(session) {
    this.#view?.close();
    this.#view = session && new LiveView(session);
    this.#body.replaceChildren(this.#view?.root ?? this.#runs.root);
    this.#body.setAttribute("aria-label", session?.name ?? "Runs");
  }

  #follow() {
    const name = this.#address.state.session;
    const unknown = { command: "", startedAt: "", alive: false, paused: false, exitCode: null, path: null };
    if (!name || name !== this.#view?.session.name) {
      if (name || !this.#body.contains(this.#runs.root)) this.#open(name ? { ...unknown, name } : undefined);
      this.#sessionsDue = 0;
    }
    if (!name) this.#runs.show();
    this.#showTabs();
  }

  /** The tab that is open stays when its session ends. */
  #showTabs() {
    const open = this.#address.state.session;
    const names = new Set([...this.#sessions.map((session) => session.name), ...(open ? [open] : [])]);
    for (const [name, old] of this.#sessionTabs) if (!names.has(name) && this.#sessionTabs.delete(name)) old.remove();
    for (const name of names) {
      const session = this.#sessions.find((any) => any.name === name);
      const made =
        this.#sessionTabs.get(name) ?? this.#tabs.appendChild(tab(() => this.#address.go({ session: name }), name));
      made.className = session?.question ? "tr-asking" : session ? "tr-live" : "";
      made.title = session?.question ? `${name} waits for your answer` : (session?.command ?? "");
      this.#sessionTabs.set(name, made);
    }
    selectTab(this.#tabs, this.#sessionTabs.get(open ?? "") ?? this.#runsTab);
  }

  /** A screen reader says it each time that it is set. @param {string} words @param {string} tone */
  #say(words, tone = "") {
    if (this.#status.textContent !== words) this.#status.textContent = words;
    this.#status.className = `tr-facts ${tone}`;
  }

  async #refreshSessions() {
    const describe = () => String(this.#sessions.map((session) => session.name + session.startedAt));
    const before = describe();
    this.#sessionsDue = performance.now() + SESSIONS_PAUSE_MS;
    this.#sessions = (await callBriefly("sessions")).sessions.filter((/** @type {Session} */ session) => session.alive);
    if (performance.now() >= this.#runsDue || describe() !== before) {
      this.#runsDue = performance.now() + RUNS_PAUSE_MS;
      this.#runs.refresh().catch(() => (this.#runsDue = 0));
    }
    this.#showTabs();
    const asking = this.#sessions.filter((session) => session.question).map((session) => session.name);
    const live = countOf(this.#sessions.length, "live session");
    this.#say(asking.length ? `${live}. Waiting for your answer: ${asking.join(", ")}` : live);
    document.title = asking.length ? `(${asking.length}) ttyreel` : "ttyreel";
  }

  /** One request at a time serves all sessions of this tab. A slow answer makes it ask more seldom. */
  async poll() {
    const began = performance.now();
    try {
      const isDue = performance.now() >= this.#sessionsDue;
      if (isDue) await this.#refreshSessions();
      const view = this.#view;
      const later =
        view && (isDue || (view.session.alive && !document.hidden)) ? await view.refresh(this.#runs.runs) : undefined;
      if (later && view === this.#view) this.#open(later);
      if (later) this.#sessionsDue = 0;
      this.#body.classList.remove("tr-stale");
    } catch {
      this.#say(
        "reel-web does not answer, so what shows here may be old. If it was started again, open its new address.",
        "tr-banner tr-bad",
      );
      this.#body.classList.add("tr-stale");
      await new Promise((resolve) => setTimeout(resolve, SESSIONS_PAUSE_MS));
    }
    const took = Math.min(performance.now() - began, SESSIONS_PAUSE_MS);
    setTimeout(() => this.poll(), Math.max(took, SCREEN_PAUSE_MS));
  }
}

/** @param {HTMLElement} root */
function openStore(root) {
  new StorePage(root).poll();
}
