// `pm.cookies`, and its `jar()`.

import { ask, begin } from "./host.js";
import { library } from "./libraries.js";

/** The cookies that would go with this request. */
export function cookieList() {
  return Object.assign(listOf(ask("cookies", null)), { jar: () => jar });
}

/** Calls `callback` if there is one, as Postman's older API does, and otherwise gives a promise. */
export function inEitherStyle(call, convert, callback) {
  if (typeof callback === "function") {
    begin(call, (error, value) => (error ? callback(error) : callback(null, convert(value))));
    return undefined;
  }
  const promise = new Promise((resolve, reject) => {
    begin(call, (error, value) => (error ? reject(error) : resolve(convert(value))));
  });
  promise.catch(() => {}); // a script that wants no answer is not at fault when there is none
  return promise;
}

function listOf(cookies) {
  return new (library("postman-collection").CookieList)(null, cookies);
}

function operation(url, change, convert, rest) {
  return inEitherStyle(["jar", String(url), change], convert, rest.findLast((item) => typeof item === "function"));
}

const named = (name) => (cookies) => cookies.find((cookie) => cookie.name === name);

const jar = {
  get: (url, name, ...rest) => operation(url, {}, (cookies) => named(name)(cookies)?.value ?? null, rest),
  getAll: (url, ...rest) => operation(url, {}, listOf, rest),
  unset: (url, name, ...rest) => operation(url, { remove: [String(name)] }, () => undefined, rest),
  clear: (url, ...rest) => operation(url, { clear: true }, () => undefined, rest),

  set(url, nameOrCookie, ...rest) {
    const { Cookie } = library("postman-collection");
    const isPair = typeof nameOrCookie === "string" && typeof rest[0] === "string";
    const cookie = new Cookie(isPair ? { name: nameOrCookie, value: rest[0] } : nameOrCookie);
    return operation(url, { add: cookie.toString() }, () => cookie, rest);
  },
};
