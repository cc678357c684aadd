// Timers. Sendoff keeps the time, so that a script which only waits holds nothing up.

import { abandon, begin } from "./host.js";

const intervals = new Map();

function setTimeout(callback, milliseconds, ...values) {
  if (typeof callback !== "function") return undefined;
  return begin(["sleep", Math.max(Number(milliseconds) || 0, 0)], () => callback(...values));
}

function setInterval(callback, milliseconds, ...values) {
  function tick() {
    intervals.set(id, setTimeout(tick, milliseconds));
    callback(...values);
  }
  const id = setTimeout(tick, milliseconds);
  return id;
}

function clear(id) {
  abandon(intervals.get(id) ?? id);
  intervals.delete(id);
}

export const timers = {
  setTimeout,
  setInterval,
  setImmediate: (callback, ...values) => setTimeout(callback, 0, ...values),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};
