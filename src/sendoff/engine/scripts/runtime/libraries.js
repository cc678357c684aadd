// `require`. A library is parsed the first time that something asks for it.

import chai from "chai";
import { timers } from "./timers.js";

const evaluate = eval; // called under another name, it sees only the globals
const process = { env: {}, version: "", versions: {}, browser: true, cwd: () => "/", nextTick };
const loaded = new Map(Object.entries({ chai, timers, atob, btoa }));

// Postman's `uuid` is a function as well as a module.
const ADAPTERS = { uuid: (uuid) => Object.assign(() => uuid.v4(), uuid) };

let sourceOf;
let loading = 0;

export function isLoading() {
  return loading > 0;
}

export function provideSources(source) {
  sourceOf = source;
}

/** `npm:lodash@4` and `node:path` name the same libraries; no other version is fetched. */
export function library(specifier) {
  const name = String(specifier).replace(/^(npm|node):/, "").replace(/(.)@[^/]*$/, "$1");
  if (!loaded.has(name)) loaded.set(name, load(name));
  return loaded.get(name);
}

function load(name) {
  const source = name === "runtime" ? null : sourceOf(name);
  if (source === null) {
    throw new Error(`Cannot find module '${name}'. Scripts can use only the libraries that come with Sendoff.`);
  }

  const module = { exports: {} };
  const define = evaluate(`(function (module, exports, require, process) { ${source} })`);
  loading++;
  try {
    define.call(module.exports, module, module.exports, library, process);
  } finally {
    loading--;
  }
  return ADAPTERS[name]?.(module.exports) ?? module.exports;
}

function nextTick(callback, ...values) {
  queueMicrotask(() => callback(...values));
}
