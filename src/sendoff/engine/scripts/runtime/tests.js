// `pm.test` and `pm.expect`: chai, with Postman's own plugin for responses.

import chai from "chai";
import postmanPlugin from "chai-postman";
import { tell } from "./host.js";
import { library } from "./libraries.js";
import { Response } from "./response.js";
import { describe, SKIPPED } from "./script.js";

// The plugin is handed stand-ins, so that a check of a status loads none of the three libraries it names.
const isA = (name, value) => value?.constructor?._postman_propertyName === name;
const sdk = {
  Request: { isRequest: (value) => isA("Request", value) },
  Response: { isResponse: (value) => value instanceof Response || isA("Response", value) },
};
const quickHelpers = {
  forOwn: (object, visit) => Object.keys(object).forEach((key) => visit(object[key], key)),
  isNumber: (value) => typeof value === "number",
  isString: (value) => typeof value === "string",
};
const lodash = new Proxy(quickHelpers, { get: (quick, name) => quick[name] ?? library("lodash")[name] });

function Ajv(options) {
  return new (library("ajv"))(options);
}

// Sendoff cuts a long message once it is masked. Cut here, it could show the first half of a secret.
chai.config.truncateThreshold = 0;
chai.use(postmanPlugin(sdk, lodash, Ajv));

export const { expect } = chai;

export class Tests {
  count = 0;
  #script;
  #unfinished = new Set();

  constructor(script) {
    this.#script = script;
  }

  /** `check` may return a promise, or take a `done` callback. */
  run(title, check) {
    const test = { name: String(title) };
    const finish = (hasFailed, error) => {
      if (!this.#unfinished.delete(test) || error === SKIPPED) return;
      this.record(test.name, hasFailed ? "failed" : "passed", hasFailed ? describe(error).message : undefined);
    };

    this.#unfinished.add(test);
    try {
      const takesDone = typeof check === "function" && check.length > 0;
      const result = typeof check === "function" ? check((error) => finish(Boolean(error), error)) : undefined;
      if (result instanceof Promise) {
        result.then(() => takesDone || finish(false), (error) => finish(true, error));
      } else if (!takesDone) {
        finish(false);
      }
    } catch (error) {
      if (error === SKIPPED) throw error;
      finish(true, error);
    }
  }

  record(name, status, message) {
    this.count++;
    tell("check", { name, status, message });
  }

  close() {
    if (this.#script.isStopped) return;
    for (const { name } of this.#unfinished) {
      this.record(name, "unverified", "The test never finished. Call its done(), or leave that parameter out.");
    }
  }
}
