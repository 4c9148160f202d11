// Drives `reel-ctl serve --framing lsp` with vscode-jsonrpc, and prints what it saw as JSON.
const { spawn } = require("node:child_process");
const rpc = require("vscode-jsonrpc/node");

async function main() {
  const server = spawn("reel-ctl", ["serve", "--stdio", "--framing", "lsp"]);
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  const exited = new Promise((resolve) => connection.onNotification("session.exited", resolve));
  connection.listen();
  const { name } = await connection.sendRequest("session.start", { command: ["sh", "-c", "read a; read b; exit 3"] });
  await connection.sendRequest("session.subscribe", { name });
  const source = new rpc.CancellationTokenSource();
  const abandoned = connection.sendRequest("session.wait", { name, pattern: "never" }, source.token);
  await connection.sendRequest("session.send", { name, data: "grüße 漢字" });
  const { lines } = await connection.sendRequest("session.wait", { name, pattern: "漢字" });
  source.cancel();
  const cancelled = await abandoned.catch((error) => error.code);
  await connection.sendRequest("session.keys", { name, keys: ["enter"] });
  console.log(JSON.stringify({ line: lines[0], cancelled, exitCode: (await exited).exitCode }));
  server.stdin.end();
}

main();
