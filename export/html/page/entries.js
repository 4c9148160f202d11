// The event log's entries in words.

/** @typedef {{t: number, type: string, source?: string} & Record<string, any>} LogEntry */

/** @param {LogEntry} entry */
function inputInWords(entry) {
  if (entry.ref) return `the credential ${entry.ref}`;
  if (entry.secret) return "something that is not logged";
  return entry.keys ? String(entry.keys).replaceAll(",", " ") : entry.text || "Enter";
}

/** @type {Record<string, (entry: LogEntry) => string>} */
const ENTRY_WORDS = {
  start: (entry) => `started ${entry.command}`,
  stdin: () => "typed",
  send: (entry) => `sent ${inputInWords(entry)}`,
  keys: (entry) => `pressed ${inputInWords(entry)}`,
  mouse: (entry) => `used the mouse: ${entry.action} ${entry.widget ?? entry.direction ?? `${entry.x},${entry.y}`}`,
  resize: (entry) => `resized to ${entry.cols}x${entry.rows}`,
  mark: (entry) => `marked ${entry.label}`,
  wait: (entry) => `waited ${formatDuration(entry.waitedMs / 1000)} (${entry.reason})`,
  prompt: (entry) => `was asked: ${entry.line}`,
  answer: (entry) => `answered ${inputInWords(entry)} (${entry.by})`,
  noAnswer: (entry) => `gave no answer: ${entry.reason}`,
  cancel: (entry) => `gave up (${entry.reason})`,
  state: (entry) => `is in the state ${entry.state}`,
  log: (entry) => `${entry.level}: ${entry.message}`,
  exit: (entry) => (entry.signal ? `was killed by ${entry.signal}` : `exited with status ${entry.exitCode}`),
};

/** @param {LogEntry} entry @returns {Item} */
function describeEntry(entry) {
  const isKnown = Object.hasOwn(ENTRY_WORDS, entry.type);
  const words = isKnown ? ENTRY_WORDS[entry.type](entry) : `${entry.type} ${entry.reason ?? entry.state ?? ""}`;
  const who = entry.source === "terminal" ? "person" : (entry.source ?? "program");
  const isBad = entry.exitCode > 0 || /^cancel|Error$/.test(entry.type) || /error|fatal/.test(entry.level);
  return { time: micros(entry.t), content: [span("tr-who", who), span("tr-text", words)], kind: isBad ? "tr-bad" : "" };
}
