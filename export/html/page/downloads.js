// A picture and a clip of a run, which only reel-web can make.

/** @param {Player} player @param {Address} address */
function downloads(player, address) {
  const { start, end } = player.pageData.manifest;
  const run = location.pathname.split("/").at(-1);
  const picture = element("a", { download: `${run}.png` }, "Picture of this moment");
  const clip = element("a", { download: `${run}.gif` });
  const rangeOf = (/** @type {State} */ state) => ({
    from: parseTime(state.from) ?? start,
    to: parseTime(state.to) ?? end,
  });
  const setEnd = (/** @type {"from" | "to"} */ which) => () => {
    const { from, to } = Object.assign(rangeOf(address.state), { [which]: player.time });
    player.pause();
    address.go({ ...(from > to ? { from: "", to: "" } : {}), [which]: String(player.time / SECOND) });
  };
  const follow = (/** @type {State} */ state, /** @type {Found} */ { scrolled }) => {
    const { from, to } = rangeOf(state);
    const line = scrolled?.filter((row) => row.isMarked).map(({ chunk, number }) => chunk.textOf(number));
    const at = line ? `match:^${escapePattern(line.join("").trimEnd())}$` : String(player.time / SECOND);
    picture.href = `../picture/${run}?${new URLSearchParams({ at })}`;
    clip.href = `../clip/${run}?from=${from / SECOND}&to=${to / SECOND}`;
    clip.textContent = `Clip of ${formatClock(from)}\u2013${formatClock(to)}`;
  };
  // A pause puts this moment into the address, and so into the link, before the browser follows that.
  picture.addEventListener("click", () => player.pause());
  const ends = [
    button("Start the clip here", setEnd("from"), "Start here"),
    button("End the clip here", setEnd("to"), "End here"),
  ];
  return { root: element("div", { class: "tr-controls tr-downloads" }, picture, clip, ...ends), follow };
}
