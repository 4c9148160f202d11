// One live session: its screen, its feed, the question that waits for a person, and typing into it.

/** @typedef {{id: number, line: string, class: string, reason: string}} Question */
/**
 * @typedef {object} Session
 * @property {string} name
 * @property {string} command
 * @property {string} startedAt
 * @property {boolean} alive
 * @property {boolean} paused
 * @property {number | null} exitCode
 * @property {string | null} path
 * @property {Question} [question]
 * @property {string} [version] of the screen
 * @property {ChunkData} [screen]
 */

const NAMED_KEYS = /^(Enter|Tab|Backspace|Escape|Home|End|PageUp|PageDown|Insert|Delete|Arrow.*|F\d+)$/;
const FEED_TYPES = /^(prompt|answer|noAnswer|cancel|send|keys|mouse|mark|log|state|auto|kill|exit)$/;
/** Nothing is answered sooner: a click may have been meant for the question before. */
const READING_MILLIS = 1000;

const FEED_PAUSE_MS = 500;

/** For a request that is answered at once, unless the server is suspended. */
const TIMEOUT_MS = 4000;

/** Typing is switched on for each tab by itself. */
const TAB = Math.floor(Math.random() * 2 ** 30);

/** Secret keys with no longer pause between them are one entry of the feed. */
const TYPING_PAUSE_SECONDS = 2;

class Refusal extends Error {}

/** @param {string} address @param {RequestInit} [options] */
async function call(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/** @param {string} address */
function callBriefly(address) {
  return call(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
}

/** @param {string} path of a cast in the store */
function runOfPath(path) {
  return path.replace(/^.*\/|\.cast$/g, "");
}

/** @param {string} run @param {State} state */
function runAddress(run, state = {}) {
  return `run/${encodeURIComponent(run)}?served${formatAddress(state)}`;
}

/** Null for a key that types a character, or that a terminal keeps for itself. @param {KeyboardEvent} event */
function keyName(event) {
  const isNamed = NAMED_KEYS.test(event.key);
  const isForClipboard = event.shiftKey && (event.key === "Insert" || (event.ctrlKey && /^[cv]$/i.test(event.key)));
  const isChord = (event.ctrlKey || event.altKey) && event.key.length === 1 && !event.getModifierState("AltGraph");
  if (event.metaKey || isForClipboard || event.isComposing || !(isNamed || isChord)) return null;
  const hasShift = event.shiftKey && (isNamed || /^\p{L}$/u.test(event.key));
  const held = [event.ctrlKey && "ctrl", event.altKey && "alt", hasShift && "shift"];
  return [...held.filter(Boolean), event.key === " " ? "space" : event.key.toLowerCase()].join("-");
}

class LiveView {
  #screen = new ScreenView();
  #banner = element("p", { class: "tr-banner", role: "status" });
  #form = element("form", { class: "tr-question", "aria-label": "A question for you", hidden: "" });
  #switch = element("input", { type: "checkbox" });
  #keys = element("input", { type: "text", "aria-label": "Keys for the session", autocomplete: "off", hidden: "" });
  /** @type {LogEntry[]} */
  #entries = [];
  /** @type {Promise<unknown>} so that keys arrive in order */
  #sending = Promise.resolve();
  #isOver = false;
  #version = "";
  #failure = "";
  #feedDue = 0;
  #eventCount = 0;
  #link = element("a", { hidden: "" }, "Open the recording");

  /** It shows one run, whatever has its name later. @param {Session} session */
  constructor(session) {
    this.session = session;
    this.name = encodeURIComponent(session.name);
    this.feed = new LongList("Prompts and answers", (index) => {
      if (!this.#link.hidden)
        location.assign(this.#link.href + formatAddress({ t: String(this.#entries[index].t) }).slice(1));
    });
    this.#showFeed();
    const controls = element(
      "div",
      { class: "tr-controls tr-typing" },
      element("label", {}, this.#switch, "Type into it"),
      this.#keys,
      this.#link,
    );
    const stage = element(
      "section",
      { class: "tr-player", "aria-label": session.name },
      this.#banner,
      this.#screen.root,
      this.#form,
      controls,
    );
    const feed = element("div", { class: "tr-panel" }, element("div", {}, this.feed.root));
    this.root = element("div", { class: "tr-columns" }, stage, element("aside", { class: "tr-side" }, feed));
    this.#listenToKeys();
  }

  /** @param {string} words @param {string} tone */
  #say(words, tone) {
    if (this.#banner.textContent !== words) this.#banner.textContent = words;
    this.#banner.className = `tr-banner ${tone}`;
  }

  /** @param {number | null} exitCode */
  #end(exitCode) {
    if (exitCode === null)
      this.#say("The session has vanished: its recorder is gone, and left no exit on record.", "tr-bad");
    else this.#say(`The command has ended, with status ${exitCode}.`, exitCode ? "tr-bad" : "tr-good");
    this.#isOver = this.#form.hidden = this.#keys.hidden = this.#switch.disabled = true;
    this.#switch.checked = false;
  }

  /** Returns the later session that has its name, if there is one. @param {Run[]} runs @returns {Promise<Session | undefined>} */
  async refresh(runs) {
    /** @type {Session} */
    const session = await callBriefly(`live/${this.name}?${new URLSearchParams({ seen: this.#version })}`).catch(
      (error) => {
        if (!(error instanceof Refusal)) throw error;
        return { ...this.session, alive: false, screen: undefined };
      },
    );
    if (session.startedAt !== this.session.startedAt) return session;
    const run = runOfPath(session.path ?? "");
    this.#link.hidden = !runs.some((stored) => stored.run === run);
    this.#link.href = runAddress(run);
    if (session.path && !this.#isOver && (!session.alive || performance.now() >= this.#feedDue)) this.#refreshFeed();
    if (session.screen) this.#showScreen(new Chunk(session.screen));
    this.#version = session.version ?? "";
    this.session = session;
    if (!session.alive) return void this.#end(session.exitCode);
    this.#ask(session.question ?? null);
    const pause = session.paused ? "The recording is paused: what happens now is shown, but not stored." : "";
    this.#say(this.#failure || pause, this.#failure ? "tr-bad" : "tr-asking");
  }

  /** @param {Chunk} chunk */
  #showScreen(chunk) {
    this.#screen.reserve(chunk.frames[0].cols, chunk.frames[0].rows.length);
    this.#screen.show(chunk, chunk.frames[0]);
    this.#screen.reveal();
  }

  /** Masking reads the whole recording, so a long one is asked more seldom. */
  async #refreshFeed() {
    const began = performance.now();
    this.#feedDue = Infinity;
    const { events = [] } = await call(`feed/${this.name}`).catch(() => ({}));
    this.#feedDue = performance.now() + Math.max(FEED_PAUSE_MS, 10 * (performance.now() - began));
    if (events.length <= this.#eventCount) return;
    for (const entry of events.slice(this.#eventCount)) this.#addEntry(entry);
    this.#eventCount = events.length;
    this.#showFeed();
  }

  /** @param {LogEntry} entry */
  #addEntry(entry) {
    if (!FEED_TYPES.test(entry.type)) return;
    const last = this.#entries.at(-1);
    const isSamePerson = entry.secret && last?.secret && entry.source === last.source;
    if (isSamePerson && entry.t - last.t < TYPING_PAUSE_SECONDS) this.#entries.pop();
    this.#entries.push(entry);
  }

  #showFeed() {
    this.feed.fill(
      this.#entries.length,
      (index) => describeEntry(this.#entries[index]),
      "No prompts or answers so far.",
    );
    this.feed.reveal(this.#entries.length - 1);
  }

  /** It has no timeout, or a busy machine would lose keys. @param {string} route @param {object} body */
  #post(route, body) {
    this.#sending = this.#sending
      .then(() => call(`${route}/${this.name}`, { method: "POST", body: JSON.stringify({ ...body, tab: TAB }) }))
      .then(() => (this.#failure = ""))
      .catch(
        (error) =>
          (this.#failure =
            error instanceof Refusal ? `Nothing was sent: ${error.message}` : "That may not have arrived."),
      );
  }

  /** What was typed stays while the same question is only redrawn. @param {Question | null} question */
  #ask(question) {
    this.#form.hidden = !question;
    if (!question || this.#form.dataset.question === String(question.id)) return;
    this.#form.dataset.question = String(question.id);
    const isSecret = question.class === "password";
    const field = element("input", {
      type: isSecret ? "password" : "text",
      autocomplete: "off",
      required: "",
      "aria-label": question.line,
    });
    const why = isSecret
      ? "It goes to the program, and into no file."
      : `The autopilot left this to you: ${question.reason}.`;
    const send = element("button", { type: "submit" }, "Answer");
    const enter = element("button", { type: "button", disabled: "" }, "Only press Enter");
    const readable = new Promise((resolve) => setTimeout(resolve, READING_MILLIS));
    readable.then(() => (enter.disabled = false));
    enter.onclick = () => this.#post("answer", { question: question.id, text: "", onlyEnter: true });
    this.#form.replaceChildren(
      element("p", { role: "alert" }, element("code", {}, question.line)),
      field,
      send,
      enter,
      element("small", {}, why),
    );
    this.#form.scrollIntoView({ block: "nearest" });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const answer = { question: question.id, text: field.value };
      readable.then(() => this.#post("answer", answer));
      field.value = "";
    };
  }

  #listenToKeys() {
    this.#keys.placeholder = "Keys go to the session. Ctrl+Shift+V pastes; Shift+Tab leaves.";
    this.#switch.addEventListener("change", () => {
      this.#post("typing", { on: this.#switch.checked });
      this.#keys.hidden = !this.#switch.checked;
      this.#keys.focus();
    });
    this.#screen.root.addEventListener("click", () => getSelection()?.isCollapsed && this.#keys.focus());
    this.root.addEventListener("keydown", (event) => {
      if (!event.ctrlKey || !event.shiftKey || event.key.toLowerCase() !== "c") return;
      event.preventDefault();
      const text = this.#screen.selectedText();
      if (text) copyText(text);
    });
    this.#keys.addEventListener("keydown", (event) => {
      const key = keyName(event);
      if (!key || key === "shift-tab") return;
      event.preventDefault();
      this.#post("input", { key });
    });
    this.#keys.addEventListener("paste", (event) => {
      event.preventDefault();
      this.#post("input", { paste: event.clipboardData?.getData("text") ?? "" });
    });
    const sendTyped = (/** @type {Event} */ event) => {
      if ((event instanceof InputEvent && event.isComposing) || !this.#keys.value) return;
      this.#post("input", { text: this.#keys.value });
      this.#keys.value = "";
    };
    this.#keys.addEventListener("input", sendTyped);
    this.#keys.addEventListener("compositionend", sendTyped);
  }

  close() {
    if (this.#switch.checked) this.#post("typing", { on: false });
  }
}
