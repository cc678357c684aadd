// The `pm` object of one script.

import { cookieList, inEitherStyle } from "./cookies.js";
import { ask, tell } from "./host.js";
import { library } from "./libraries.js";
import { changesBetween, fromPostman, toPostman } from "./request.js";
import { Response } from "./response.js";
import { SKIPPED } from "./script.js";
import { expect } from "./tests.js";
import { objects, Scope, vault } from "./variables.js";

const visualizer = {
  set(template, data, options) {
    if (typeof template !== "string") throw new TypeError("pm.visualizer.set takes a Handlebars template as text.");
    tell("visualize", library("handlebars").compile(template, options ?? {})(data));
  },
  clear: () => tell("visualize", null),
};

export class Pm {
  #script;
  #request;
  #requestAtFirst;
  #cookies;

  constructor(script) {
    const { info, response } = script.job;
    objects.clear();
    this.#script = script;
    this.info = info;
    this.response = response ? new Response(response) : undefined;

    this.test = (name, check) => (script.tests.run(name, check), this);
    this.test.skip = (name) => (script.tests.record(String(name), "skipped"), this);
    this.test.index = () => script.tests.count;
  }

  get request() {
    if (!this.#request) {
      this.#request = toPostman(ask("request"));
      this.#requestAtFirst = fromPostman(this.#request);
    }
    return this.#request;
  }

  get cookies() {
    return (this.#cookies ??= cookieList());
  }

  get execution() {
    const script = this.#script;
    return {
      location: Object.assign([...script.job.location], { current: script.job.owner }),
      setNextRequest: (name) => tell("go_to", name === null || name === undefined ? null : String(name)),
      skipRequest() {
        if (script.job.info.eventName !== "prerequest") {
          throw new TypeError("pm.execution.skipRequest works only in a pre-request script.");
        }
        tell("skip");
        throw SKIPPED;
      },
    };
  }

  sendRequest(request, callback) {
    if (!request) throw new TypeError("pm.sendRequest needs a URL or a request.");
    return inEitherStyle(["send", fromPostman(request)], (response) => new Response(response), callback);
  }

  reportChanges() {
    if (!this.#request || this.info.eventName !== "prerequest") return;
    const changes = changesBetween(this.#requestAtFirst, fromPostman(this.#request));
    if (changes) tell("change_request", changes);
  }
}

Object.assign(Pm.prototype, {
  expect,
  require: library,
  vault,
  visualizer,
  variables: new Scope("local"),
  environment: new Scope("environment"),
  collectionVariables: new Scope("collection"),
  globals: new Scope("globals"),
  iterationData: new Scope("data"),
});
