// The three ways to reach Sendoff: `tell` it something, `ask` and wait for the answer, or `begin` slow work.

const { parse, stringify } = JSON; // a script may replace these

let transport;
let told = [];
let lastId = 0;
const callbacks = new Map();

export function connect(ask) {
  transport = ask;
}

/** Travels with the next message, so it costs no round trip. */
export function tell(...call) {
  told.push(call);
}

export function ask(...question) {
  const { value, error } = parse(transport(flush({ question })));
  if (error) throw new Error(error);
  return value;
}

/** `callback(error, value)` is called once the work is done. Returns an id for `abandon`. */
export function begin(call, callback) {
  callbacks.set(++lastId, callback);
  tell("begin", lastId, call);
  return lastId;
}

export function abandon(id) {
  if (callbacks.delete(id)) tell("abandon", id);
}

export function abandonAll() {
  for (const id of callbacks.keys()) abandon(id);
}

export function isWaiting() {
  return callbacks.size > 0;
}

export function settle({ id, value, error }) {
  const callback = callbacks.get(id);
  callbacks.delete(id);
  callback?.(error ? Object.assign(new Error(error.message), { code: error.code }) : null, value);
}

export function report(isDone) {
  return flush({ isDone });
}

function flush(message) {
  // Half a surrogate pair could be stored and shown nowhere.
  const line = stringify({ told, ...message });
  told = [];
  return line.includes("\\ud") ? stringify(parse(line), wellFormed) : line;
}

function wellFormed(_, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}
