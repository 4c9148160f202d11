// Copying. Its text comes from the data, as what is drawn lacks lines and has breaks of its own.

/** @typedef {{line: number, offset: number}} Place */
/** @typedef {{text: string, wraps: boolean}} PlainLine */

/** @param {PlainLine[]} lines @param {number} [from] offset in the first @param {number} [to] in the last */
function joinLines(lines, from = 0, to = Infinity) {
  const texts = lines.map(({ text, wraps }, index) => {
    const isLast = index === lines.length - 1;
    const kept = (wraps ? text : text.trimEnd()).slice(index === 0 ? from : 0, isLast ? to : Infinity);
    return wraps || isLast ? kept : `${kept}\n`;
  });
  return texts.join("");
}

/**
 * Where the selection starts and ends, if it lies in the box. What holds a line's text has `data-line`.
 * @param {HTMLElement} box @param {number} count of lines
 * @returns {Place[] | undefined}
 */
function selectedPlaces(box, count) {
  const selection = getSelection();
  const range = selection?.rangeCount && !selection.isCollapsed ? selection.getRangeAt(0) : undefined;
  if (!range || !count || !box.contains(range.commonAncestorContainer)) return;
  const drawn = [...box.querySelectorAll("[data-line]")].filter((holder) => range.intersectsNode(holder));
  const isAll = range.startContainer === box && range.endContainer === box;
  if (isAll)
    return [
      { line: 0, offset: 0 },
      { line: count - 1, offset: Infinity },
    ];
  if (!drawn.length) return;
  const placeIn = (/** @type {Element} */ holder, /** @type {Node} */ node, /** @type {number} */ at, outside = 0) => {
    const before = new Range();
    before.setStart(holder, 0);
    before.setEnd(node, at);
    return {
      line: Number(holder.getAttribute("data-line")),
      offset: holder.contains(node) ? String(before).length : outside,
    };
  };
  return [
    placeIn(drawn[0], range.startContainer, range.startOffset),
    placeIn(drawn[drawn.length - 1], range.endContainer, range.endOffset, Infinity),
  ];
}

/** Pages that are not served securely have only the old way. @param {string | Promise<string>} text */
async function copyText(text) {
  if (navigator.clipboard) {
    // Safari allows it only if it begins within the click.
    const blob = Promise.resolve(text).then((whole) => new Blob([whole], { type: "text/plain" }));
    return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  }
  const whole = await text;
  const put = (/** @type {ClipboardEvent} */ event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    event.clipboardData?.setData("text/plain", whole);
  };
  addEventListener("copy", put, { once: true, capture: true });
  if (!document.execCommand("copy")) throw new Error("not allowed");
}

/** @param {() => string | Promise<string> | undefined} selected gives the selection's text, if that is its to give */
function onCopy(selected) {
  addEventListener("copy", (event) => {
    const text = selected();
    if (text === undefined) return;
    event.preventDefault();
    if (typeof text === "string") event.clipboardData?.setData("text/plain", text);
    else copyText(text);
  });
}

/** @param {string} label @param {string} key @param {() => string | Promise<string>} textOf */
function copyButton(label, key, textOf) {
  const made = element("button", { type: "button", class: "tr-copy", "aria-keyshortcuts": key }, label);
  made.title = `Key: ${key}`;
  made.addEventListener("click", async () => {
    made.dataset.result = await copyText(textOf()).then(
      () => "Copied",
      () => "Not allowed",
    );
    setTimeout(() => delete made.dataset.result, 1500);
  });
  return made;
}
