// The slider, over a picture of the run: its activity, commands, markers and prompts.

/** @param {Command} command @param {Manifest} manifest */
function endOf(command, manifest) {
  return command.duration === null ? manifest.end : micros(command.start) + micros(command.duration);
}

/** More of one kind cannot be told apart. */
const MAX_MARKS = 600;

class Timeline {
  /** @param {Manifest} manifest @param {(time: number) => void} seek */
  constructor(manifest, seek) {
    this.manifest = manifest;
    this.slider = element("input", { type: "range", step: "any", "aria-label": "Position" });
    this.slider.min = String(manifest.start / SECOND);
    this.slider.max = String(manifest.end / SECOND);
    this.slider.addEventListener("input", () => seek(micros(this.slider.valueAsNumber)));
    const most = Math.log1p(Math.max(...manifest.activity, 1));
    const bars = manifest.activity.map((bytes) => {
      const bar = element("i");
      bar.style.height = `${(100 * Math.log1p(bytes)) / most}%`;
      return bar;
    });
    const marks = element("div", { class: "tr-marks" }, ...this.#commands(seek), ...this.#moments(seek));
    const activity = element("div", { class: "tr-activity", "aria-hidden": "true" }, ...bars);
    this.root = element("div", { class: "tr-timeline" }, activity, this.slider, marks);
  }

  /** @param {number} time */
  #share(time) {
    const { start, end } = this.manifest;
    return `${(100 * (time - start)) / Math.max(end - start, 1)}%`;
  }

  /** The keys [ and ] lead to them too. @param {string} kind @param {string} label @param {number} time @param {() => void} act */
  #mark(kind, label, time, act) {
    const mark = button(label, act);
    mark.className = kind;
    mark.tabIndex = -1;
    mark.style.left = this.#share(time);
    return mark;
  }

  /** @param {(time: number) => void} seek */
  #commands(seek) {
    const { commands, start } = this.manifest;
    const failed = commands.filter((command) => command.failed).slice(-MAX_MARKS);
    return [...commands.filter((command) => !command.failed).slice(-MAX_MARKS), ...failed].map((command) => {
      const end = endOf(command, this.manifest);
      const label = `${command.failed ? "Failed" : "Command"}: ${command.command}`;
      const mark = this.#mark(command.failed ? "tr-span tr-bad" : "tr-span", label, micros(command.start), () =>
        seek(end),
      );
      mark.style.width = this.#share(start + end - micros(command.start));
      return mark;
    });
  }

  /** @param {(time: number) => void} seek */
  #moments(seek) {
    const moments = this.manifest.events.filter((entry) => entry.type === "mark" || entry.type === "prompt");
    return moments.slice(-MAX_MARKS).map((entry) => {
      const label = entry.type === "mark" ? `Marker: ${entry.label}` : `Prompt: ${entry.line}`;
      return this.#mark(`tr-pin tr-${entry.type}`, label, micros(entry.t), () => seek(micros(entry.t)));
    });
  }

  /** @param {number} time */
  show(time) {
    this.slider.value = String(time / SECOND);
    this.slider.setAttribute("aria-valuetext", `${formatClock(time)} of ${formatClock(this.manifest.end)}`);
    this.root.style.setProperty("--played", this.#share(time));
  }
}
