// A run's page: its summary, and the player and panels that follow the address.

/**
 * A cause is best seen at the end of its command, with all that belongs to it, if it is still on the screen then.
 * @param {PageData} pageData @param {HTMLElement} link
 * @returns {Promise<State>}
 */
async function stateOfFinding(pageData, link) {
  const { t } = parseAddress(new URL(link.getAttribute("href") ?? "", location.href).href);
  if (link.dataset.command) return stateOfCommand(pageData, Number(link.dataset.command));
  const line = lineKey(link.querySelector("code")?.textContent ?? "");
  const end = parseTime(link.dataset.end) ?? 0;
  const { chunk, frame } = await pageData.frameAt(end);
  return { t: findOnScreen(chunk, frame, line).length ? String(end / SECOND) : t, line, command: "" };
}

/** @param {HTMLElement} root @param {PageData} pageData @param {Address} address */
function enlivenSummary(root, pageData, address) {
  for (const link of root.querySelectorAll(".tr-findings a")) {
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      address.go({ ...(await stateOfFinding(pageData, /** @type {HTMLElement} */ (link))), tab: "", q: "" });
    });
  }
  const cause = root.querySelector(".tr-cause") ?? root.querySelector("[data-end] code");
  const buttons = [
    copyButton("Copy cause", "w", () => cause?.textContent ?? ""),
    copyButton("Copy as Markdown", "m", () => pageData.manifest.markdown),
  ];
  if (cause) root.querySelector(".tr-facts")?.append(span("tr-actions", ...buttons));
}

class ReportPage {
  /** @type {Found} */
  #found = { time: NaN };
  /** The part of the address that the player shows. @type {string | undefined} */
  #shown;

  /** @param {HTMLElement} root @param {PageData} pageData @param {State} opening for an address without a time */
  constructor(root, pageData, opening) {
    this.root = root;
    this.opening = opening;
    this.player = new Player(pageData);
    this.address = new Address((state) => this.follow(state));
    this.side = new SidePanels(pageData, this.address);
    this.served = location.search === "?served" ? downloads(this.player, this.address) : undefined;
    if (this.served) {
      root.prepend(element("nav", {}, element("a", { href: "../" }, "\u2190 All runs")));
      this.player.root.append(this.served.root);
    }
    this.player.onRest = (time) => {
      this.#found = { time };
      this.#shown = `${time} `;
      this.address.adjust(stateOfTime(time));
    };
    enlivenSummary(root, pageData, this.address);
    addEventListener("keydown", (event) => this.#takeKey(event));
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    if (event.target === this.side.field || event.ctrlKey || event.metaKey || event.altKey) return;
    const copier = [...this.root.querySelectorAll("button")].find(
      (any) => any.getAttribute("aria-keyshortcuts") === event.key,
    );
    if (event.key === "/") this.side.field.select();
    else if (copier) copier.click();
    else return this.player.takeKey(event);
    event.preventDefault();
  }

  /** @param {State} given */
  async follow(given) {
    const { pageData } = this.player;
    const state = parseTime(given.t) === undefined ? { ...given, ...this.opening } : given;
    const time = parseTime(state.t) ?? 0;
    const wanted = `${time} ${state.line ?? ""}`;
    if (wanted !== this.#shown) {
      this.#shown = wanted;
      const found = state.line ? await locateLine(pageData, time, state.line) : { time };
      if (wanted !== this.#shown) return;
      await this.player.stopAt((this.#found = found));
      this.root
        .querySelector(".tr-still")
        ?.replaceWith(element("main", { class: "tr-columns" }, this.player.root, this.side.root));
      const row = this.player.screen.reveal();
      if (given.line && !this.side.root.contains(document.activeElement)) row?.scrollIntoView({ block: "nearest" });
    }
    if (Number.isNaN(this.#found.time)) return;
    this.side.follow(this.address.state.t ? this.address.state : state, this.#found);
    this.served?.follow(this.address.state, this.#found);
  }
}

/** @param {HTMLElement} root */
async function openReport(root) {
  const pageData = await PageData.read(root);
  const cause = root.querySelector("a[data-opens]");
  const opening =
    cause instanceof HTMLElement ? await stateOfFinding(pageData, cause) : stateOfTime(pageData.manifest.opening);
  const report = new ReportPage(root, pageData, opening);
  await report.follow(report.address.state);
}
