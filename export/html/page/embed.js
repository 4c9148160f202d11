// A player in another's page. It lives in a shadow root, which that page's rules do not reach.

/** In a frame of its own, nothing else must show around it. @param {HTMLElement} host @param {string} ground */
function fillDocument(host, ground) {
  if (host.parentElement !== document.body || document.body.children.length > 1) return;
  applyDeclarations(document.documentElement, `${ground}color-scheme:light dark;`);
  document.body.style.margin = "0";
}

/** @param {HTMLElement} host */
async function openEmbed(host) {
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  shadow.append(host.querySelector("template")?.content ?? "");
  const player = new Player(await PageData.read(host));
  const { manifest } = player.pageData;
  const { ground } = (await player.pageData.frameAt(manifest.opening)).chunk.data;
  applyDeclarations(player.root, ground.replace("background-color", "--card").replace("color", "--ink"));
  await player.seek(manifest.opening);
  shadow.querySelector(".tr-still")?.replaceWith(player.root);
  player.root.addEventListener("keydown", (event) => player.takeKey(event));
  fillDocument(host, ground);
  if (!manifest.autoplay || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  await player.seek(0);
  await player.toggle();
}
