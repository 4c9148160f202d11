// A screen with its timeline, its controls and its keys.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const JUMP = 5 * SECOND;
const USUAL_IDLE_LIMIT = 2 * SECOND;
/** How long the last screen stays before a loop begins again. */
const HOLD_MS = 2000;
const ICONS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zm6 0h4v12H9z",
  back: "M3 3h2v10H3zm10 0v10L5 8z",
  forward: "M11 3h2v10h-2zM3 3l8 5-8 5z",
  enlarge: "M2 2h5v2H4v3H2zm7 0h5v5h-2V4H9zM2 9h2v3h3v2H2zm10 0h2v5H9v-2h3z",
};

class Player {
  screen = new ScreenView();
  #notice = element(
    "p",
    { class: "tr-status", hidden: "" },
    "Scrolled back: this line came and went within one write.",
  );
  #clock = span("tr-clock");
  #toggle = button("Play (space)", () => this.toggle(), icon(ICONS.play));
  #speed = element("select", { "aria-label": "Speed (+ and -)", title: "Speed (+ and -)" });
  #skips = element("input", { type: "checkbox", checked: "" });
  #frameTime = 0;
  #nextTime = Infinity;
  /** Counts seeks, so that an earlier one that takes longer shows nothing. */
  #seeks = 0;
  /** @type {number | undefined} the request for the next tick, while playing */
  #ticking;
  time = 0;
  /** Told of each moment at which it comes to rest. @type {(time: number) => void} */
  onRest = () => {};

  /** @param {PageData} pageData */
  constructor(pageData) {
    const { manifest } = pageData;
    this.pageData = pageData;
    this.timeline = new Timeline(manifest, (time) => this.seek(time));
    this.screen.reserve(manifest.cols, manifest.rows);
    for (const speed of [...new Set([...SPEEDS, manifest.speed])].sort((a, b) => a - b)) {
      this.#speed.add(new Option(`${speed}\u00d7`, String(speed), false, speed === manifest.speed));
    }
    this.#skips.checked = manifest.idleLimit > 0;
    const controls = element(
      "div",
      { class: "tr-controls" },
      this.#toggle,
      button("Step back (,)", () => this.step(-1), icon(ICONS.back)),
      button("Step forward (.)", () => this.step(1), icon(ICONS.forward)),
      this.#clock,
      element("label", { title: "Skip silences (s)" }, this.#skips, "Skip silences"),
      this.#speed,
      button("Full screen (f)", () => this.#toggleFullScreen(), icon(ICONS.enlarge)),
    );
    this.root = element(
      "section",
      { class: "tr-player", "aria-label": "Player" },
      ...(manifest.windowTitle === null ? [] : [element("div", { class: "tr-window" }, manifest.windowTitle)]),
      this.screen.root,
      this.#notice,
      this.timeline.root,
      controls,
    );
  }

  #toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen?.().catch(() => {});
  }

  /** @param {number} wanted @param {Found} [found] a line to mark */
  async #show(wanted, found) {
    const { start, end } = this.pageData.manifest;
    const time = (this.time = Math.round(Math.min(Math.max(wanted, start), end)));
    const seek = ++this.#seeks;
    const { chunk, frame, next } = await this.pageData.frameAt(time);
    if (seek !== this.#seeks) return;
    this.#frameTime = frame.time;
    this.#nextTime = next;
    if (found?.scrolled) this.screen.showRows(chunk, found.scrolled);
    else this.screen.show(chunk, frame, found?.marked);
    this.#notice.hidden = !found?.scrolled;
    if (this.screen.root.scrollHeight > this.screen.root.clientHeight) this.screen.reveal();
    this.timeline.show(time);
    this.#clock.textContent = `${formatClock(time)} / ${formatClock(end)}`;
    this.root.dataset.time = String(time / SECOND);
  }

  /** @param {number} time */
  async seek(time) {
    await this.#show(time);
    if (this.#ticking === undefined) this.onRest(this.time);
  }

  /** Pauses there, and tells nobody. @param {Found} found */
  stopAt(found) {
    this.#stop();
    return this.#show(found.time, found);
  }

  /** @param {number} direction */
  step(direction) {
    this.pause();
    return this.seek(direction > 0 ? this.#nextTime : this.#frameTime - 1);
  }

  /** To the next or the last end of a command, marker or prompt. @param {number} direction */
  leap(direction) {
    const { commands, events } = this.pageData.manifest;
    const moments = events.filter((entry) => entry.type === "mark" || entry.type === "prompt");
    const stops = [
      ...commands.map((command) => endOf(command, this.pageData.manifest)),
      ...moments.map((entry) => micros(entry.t)),
    ];
    const ahead = stops.filter((time) => (time - this.time) * direction > 0).sort((a, b) => (a - b) * direction);
    return this.seek(ahead[0] ?? direction * Infinity);
  }

  /** @param {string} label @param {string} outline */
  #label(label, outline) {
    this.#toggle.title = `${label} (space)`;
    this.#toggle.setAttribute("aria-label", this.#toggle.title);
    this.#toggle.replaceChildren(icon(outline));
  }

  /** @param {number} since when the last tick was, by the page's clock */
  #tickAfter(since) {
    const request = requestAnimationFrame(async () => {
      const { end, idleLimit, loop } = this.pageData.manifest;
      const now = performance.now();
      const silenceEnds = Math.min(this.#nextTime, end);
      const from = this.#skips.checked ? Math.max(this.time, silenceEnds - (idleLimit || USUAL_IDLE_LIMIT)) : this.time;
      await this.#show(from + (now - since) * 1000 * Number(this.#speed.value));
      const hasEnded = this.time >= end;
      if (hasEnded && !loop) this.pause();
      if (hasEnded && loop) await new Promise((resolve) => setTimeout(resolve, HOLD_MS));
      if (hasEnded && this.#ticking === request && this.time >= end) await this.#show(0);
      if (this.#ticking === request) this.#tickAfter(hasEnded ? performance.now() : now);
    });
    this.#ticking = request;
  }

  #stop() {
    cancelAnimationFrame(this.#ticking ?? 0);
    this.#ticking = undefined;
    this.#label("Play", ICONS.play);
  }

  pause() {
    if (this.#ticking === undefined) return;
    this.#stop();
    this.onRest(this.time);
  }

  async toggle() {
    if (this.#ticking !== undefined) return this.pause();
    if (this.#nextTime === Infinity) await this.#show(0);
    this.#label("Pause", ICONS.pause);
    this.#tickAfter(performance.now());
  }

  /** @param {number} steps */
  #changeSpeed(steps) {
    this.#speed.selectedIndex = Math.min(Math.max(this.#speed.selectedIndex + steps, 0), this.#speed.length - 1);
  }

  /** Leaves a key alone where it has a meaning of its own. @param {KeyboardEvent} event */
  takeKey(event) {
    /** @type {Record<string, () => unknown>} */
    const actions = {
      " ": () => this.toggle(),
      k: () => this.toggle(),
      ArrowLeft: () => this.seek(this.time - JUMP),
      ArrowRight: () => this.seek(this.time + JUMP),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      ",": () => this.step(-1),
      ".": () => this.step(1),
      "[": () => this.leap(-1),
      "]": () => this.leap(1),
      "-": () => this.#changeSpeed(-1),
      "+": () => this.#changeSpeed(1),
      s: () => this.#skips.click(),
      f: () => this.#toggleFullScreen(),
    };
    const owners = `[type=search], select${event.key === " " ? ", button, [type=checkbox]" : ""}`;
    const isOwned = event.target instanceof Element && event.target.matches(owners);
    if (isOwned || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  }
}
