// One live session: its screen, its feed, the question that waits for a person, and typing into it.

/** @typedef {{id: number, line: string, class: string, reason: string}} Question */
/** @typedef {{name: string, command: string, alive: boolean, path: string | null, question?: Question}} Session */

/** @type {Record<string, string>} as reel-ctl keys names them */
const KEY_NAMES = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", " ": "space" };
const NAMED_KEYS = /^(Enter|Tab|Backspace|Escape|Home|End|PageUp|PageDown|Insert|Delete|Arrow.*|F\d+)$/;
const FEED_TYPES = /^(prompt|answer|noAnswer|cancel|send|keys|mouse|mark|log|state|auto|kill|exit)$/;
const LONGEST_FEED = 1000;
/** Nothing is answered sooner: a click may have been meant for the question before. */
const READING_MILLIS = 1000;

/** Secret keys with no longer pause between them are one entry of the feed. */
const TYPING_PAUSE_SECONDS = 2;

/** @param {string} address @param {object} [body] makes it a POST */
async function call(address, body) {
  const response = await fetch(address, body && { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} path of a cast in the store */
function runOfPath(path) {
  return path.replace(/^.*\/|\.cast$/g, "");
}

/** @param {string} run @param {number} [seconds] */
function runAddress(run, seconds) {
  return `run/${encodeURIComponent(run)}?served${seconds === undefined ? "" : `#t=${seconds}`}`;
}

/** Null for a key that types a character, or that the browser should keep. @param {KeyboardEvent} event */
function keyName(event) {
  const isNamed = NAMED_KEYS.test(event.key);
  const isPaste = event.ctrlKey && event.key.toLowerCase() === "v";
  const isChord = (event.ctrlKey || event.altKey) && event.key.length === 1 && !event.getModifierState("AltGraph");
  if (event.metaKey || isPaste || event.isComposing || !(isNamed || isChord)) return null;
  const held = [event.ctrlKey && "ctrl", event.altKey && "alt", event.shiftKey && isNamed && "shift"];
  return [...held.filter(Boolean), KEY_NAMES[event.key] ?? event.key.toLowerCase()].join("-");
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

  /** @param {Session} session @param {boolean} isStored */
  constructor(session, isStored) {
    this.name = encodeURIComponent(session.name);
    const run = isStored && session.path ? runOfPath(session.path) : undefined;
    this.feed = new LongList("Prompts and answers", (time) => run && location.assign(runAddress(run, time / SECOND)));
    this.#showFeed();
    const controls = element(
      "div",
      { class: "tr-controls tr-typing" },
      element("label", {}, this.#switch, "Type into it"),
      this.#keys,
    );
    if (run) controls.append(element("a", { href: runAddress(run) }, "Open the recording"));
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
    this.source = new EventSource(`live/${this.name}`);
    this.#listenToSession();
  }

  /** @param {string} words @param {string} tone */
  #say(words, tone) {
    this.#banner.textContent = words;
    this.#banner.className = `tr-banner ${tone}`;
  }

  /** @param {string} words @param {string} tone */
  #end(words, tone) {
    if (this.#isOver) return;
    this.#say(words, tone);
    this.#isOver = this.#form.hidden = this.#keys.hidden = this.#switch.disabled = true;
    this.#switch.checked = false;
    this.source.close();
  }

  #listenToSession() {
    const on = (/** @type {string} */ kind, /** @type {(data: any) => void} */ take) =>
      this.source.addEventListener(kind, (event) => take(JSON.parse(event.data)));
    on("screen", (data) => {
      const chunk = new Chunk(data);
      this.#screen.reserve(chunk.frames[0].cols, chunk.frames[0].rows.length);
      this.#screen.show(chunk, chunk.frames[0]);
    });
    on("entry", (entry) => this.#addEntry(entry));
    on("question", (question) => this.#ask(question));
    on("ended", ({ exitCode }) =>
      this.#end(`The command has ended, with status ${exitCode}.`, exitCode ? "tr-bad" : "tr-good"),
    );
    on("vanished", () =>
      this.#end("The session has vanished: its recorder is gone, and left no exit on record.", "tr-bad"),
    );
    this.source.addEventListener("error", () =>
      this.#end("The session has vanished, or reel-web has stopped.", "tr-bad"),
    );
  }

  /** @param {LogEntry} entry */
  #addEntry(entry) {
    if (!FEED_TYPES.test(entry.type)) return;
    const last = this.#entries.at(-1);
    const isSameTypist = entry.secret && last?.secret && entry.source === last.source;
    if (isSameTypist && entry.t - last.t < TYPING_PAUSE_SECONDS) this.#entries.pop();
    this.#entries = [...this.#entries.slice(-LONGEST_FEED), entry];
    this.#showFeed();
  }

  #showFeed() {
    this.feed.fill(
      this.#entries.length,
      (index) => describeEntry(this.#entries[index]),
      "No prompts or answers so far.",
    );
    this.feed.reveal(this.#entries.length);
  }

  /** @param {string} route @param {object} body */
  #post(route, body) {
    this.#sending = this.#sending
      .then(() => call(`${route}/${this.name}`, body))
      .then(() => this.#isOver || this.#say("", ""))
      .catch((error) => this.#isOver || this.#say(`Nothing was sent: ${error.message}`, "tr-bad"));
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
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const answer = { question: question.id, text: field.value };
      readable.then(() => this.#post("answer", answer));
      field.value = "";
    };
  }

  #listenToKeys() {
    this.#keys.placeholder = "Keys go to the session. Shift+Tab leaves.";
    this.#switch.addEventListener("change", () => {
      this.#post("typing", { on: this.#switch.checked });
      this.#keys.hidden = !this.#switch.checked;
      this.#keys.focus();
    });
    this.#screen.root.addEventListener("click", () => getSelection()?.isCollapsed && this.#keys.focus());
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
    this.source.close();
    if (this.#switch.checked) this.#post("typing", { on: false });
  }
}
