// One script, from its first line until nothing that it started is left to wait for.

import { conditionScope } from "./conditions.js";
import { abandonAll, isWaiting, tell } from "./host.js";
import { reportLegacyTests } from "./legacy.js";
import { Pm } from "./pm.js";
import { Tests } from "./tests.js";

const evaluate = eval;

// Every bundle is one line long, and a script starts on line 2.
const FRAME_IN_SCRIPT = /<input>:([2-9]|\d{2,}):(\d+)/;

/** Thrown through the script by `pm.execution.skipRequest()`. */
export const SKIPPED = Symbol("skipped");

export class Script {
  globals = new Map();
  dialects = new Map();
  /** The promises that were rejected with nothing to catch them so far, and their reasons. */
  unhandled = new Map();
  isStopped = false;
  #hasReturned = false;

  constructor(job) {
    this.job = job;
    this.tests = new Tests(this);
    this.pm = new Pm(this);
  }

  /** A function of its own gives the script a scope of its own, and lets it `await` and `return`. */
  run() {
    this.guarded(() => {
      const { source, kind } = this.job;
      const isCondition = kind === "condition";
      const body = evaluate(`(async function () {${isCondition ? `with (this) return (\n${source}\n)` : `\n${source}\n`}})`);
      body.call(isCondition ? conditionScope(this.pm) : globalThis).then(
        (value) => this.guarded(() => this.#take(value)),
        (error) => this.#fail(error),
      );
    });
  }

  guarded(work) {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Called when all that can run has run. Says whether the script is over. */
  pause() {
    if (this.isStopped) abandonAll();
    if (isWaiting()) return false;

    for (const reason of this.unhandled.values()) this.#fail(reason ?? new Error("A promise was rejected."));
    if (!this.#hasReturned) this.#fail(new Error("The script awaits something that can never happen."));
    this.guarded(() => reportLegacyTests(this));
    this.guarded(() => this.pm.reportChanges());
    this.tests.close();
    return true;
  }

  /** A condition gives its answer, and each member of what a script step returns becomes a variable. */
  #take(value) {
    this.#hasReturned = true;
    if (this.job.kind === "condition") tell("decide", Boolean(value));
    if (this.job.kind !== "step" || value === undefined || value === null) return;
    if (Object.getPrototypeOf(value) !== Object.prototype) {
      throw new TypeError("A script step returns an object of variables, such as { total: 3 }, or nothing.");
    }
    for (const [name, member = null] of Object.entries(value)) {
      const data = JSON.parse(JSON.stringify(member));
      tell("set", "extracted", name, typeof data === "string" ? data : JSON.stringify(data), [data]);
    }
  }

  #fail(error) {
    if (this.isStopped) return;
    this.isStopped = true;
    if (error !== SKIPPED) tell("fail", describe(error));
  }
}

export function describe(error) {
  // With no memory left even for an error, QuickJS throws null.
  if (error === null) return { message: "InternalError: out of memory" };

  const [, line, column] = FRAME_IN_SCRIPT.exec(error?.stack ?? "") ?? [];
  const isAssertion = error?.name === "AssertionError";
  const message = error?.message === undefined ? String(error) : `${isAssertion ? "" : `${error.name}: `}${error.message}`;
  return line ? { message, line: line - 1, column: Number(column) } : { message };
}
