// What scripts used before `pm`: `tests[]`, `responseBody`, `postman.*` and the like.

import { library } from "./libraries.js";

/** Each makes its global from the running script, the first time that the script reads it. */
export const LEGACY_GLOBALS = {
  tests: () => ({}),
  postman: ({ pm }) => legacyInterface(pm),
  environment: ({ pm }) => liveView(pm.environment),
  globals: ({ pm }) => liveView(pm.globals),
  data: ({ pm }) => liveView(pm.iterationData),
  iteration: ({ pm }) => pm.info.iteration,
  request: ({ pm }) => legacyRequest(pm),
  responseBody: ({ pm }) => pm.response?.text(),
  responseCode: ({ pm }) => pm.response?.details() ?? { code: NaN, name: "", detail: "" },
  responseCookies: ({ pm }) => pm.cookies.all(),
  responseHeaders: ({ pm }) => Object.fromEntries(pm.response?.headerRows().map(({ key, value }) => [key, value]) ?? []),
  responseTime: ({ pm }) => pm.response?.responseTime ?? NaN,
  _: () => library("lodash3"),
  Backbone: () => library("backbone"),
  cheerio: () => library("cheerio"),
  CryptoJS: () => library("crypto-js"),
  tv4: () => library("tv4"),
  xml2Json: () => xml2Json,
};

// The one method of Sugar.js that Postman's own snippets used: responseBody.has("text").
Object.defineProperty(String.prototype, "has", {
  value(wanted) {
    return wanted instanceof RegExp ? this.search(wanted) >= 0 : this.includes(wanted);
  },
  writable: true,
  configurable: true,
});

export function reportLegacyTests(script) {
  for (const [name, value] of Object.entries(script.globals.get("tests") ?? {})) {
    script.tests.record(name, value ? "passed" : "failed", value ? undefined : `expected ${value} to be truthy`);
  }
}

/** Reads one variable at a time, so that `environment.host` does not count as reading every secret. */
function liveView(scope) {
  const has = (_, name) => typeof name === "string" && scope.has(name);
  return new Proxy({}, {
    has,
    get: (own, name) => (name in own && !has(own, name)) || typeof name !== "string" ? own[name] : scope.get(name),
    ownKeys: () => Object.keys(scope.toObject()),
    getOwnPropertyDescriptor: (own, name) =>
      has(own, name) ? { value: scope.get(name), enumerable: true, configurable: true } : undefined,
  });
}

function legacyInterface(pm) {
  const asText = (value) => (value === false || value ? value.toString() : value);
  const headerNamed = (name) => ({ key }) => key.toLowerCase() === String(name).toLowerCase();
  return {
    getEnvironmentVariable: (name) => pm.environment.get(name),
    setEnvironmentVariable: (name, value) => pm.environment.set(name, asText(value)),
    clearEnvironmentVariable: (name) => pm.environment.unset(name),
    clearEnvironmentVariables: () => pm.environment.clear(),
    getGlobalVariable: (name) => pm.globals.get(name),
    setGlobalVariable: (name, value) => pm.globals.set(name, asText(value)),
    clearGlobalVariable: (name) => pm.globals.unset(name),
    clearGlobalVariables: () => pm.globals.clear(),
    getResponseHeader: (name) => pm.response?.headerRows().findLast(headerNamed(name))?.value,
    getResponseCookie: (name) => pm.cookies.one(String(name)),
    setNextRequest: (name) => pm.execution.setNextRequest(name),
  };
}

function legacyRequest({ info, request }) {
  const { mode, raw, [mode]: fields } = request.body ?? {};
  const isForm = mode === "urlencoded" || mode === "formdata";
  return {
    id: info.requestId,
    name: info.requestName,
    description: request.description?.toString(),
    method: request.method,
    url: request.url.toString(),
    headers: request.headers.toObject(true, false, true, true),
    data: isForm ? fields.toObject(true, true, true) : raw || {},
  };
}

function xml2Json(text) {
  let parsed = {};
  library("xml2js").parseString(text, { explicitArray: false, async: false, trim: true }, (_, result) => {
    parsed = result;
  });
  return parsed;
}
