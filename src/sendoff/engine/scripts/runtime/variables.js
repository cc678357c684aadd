// A variable scope, such as `pm.environment`. The values stay with Sendoff, which decides what is revealed.

import { ask, tell } from "./host.js";

export class Scope {
  #scope;

  constructor(scope) {
    this.#scope = scope;
  }

  get name() {
    return ask("scope_name", this.#scope) ?? undefined;
  }

  get values() {
    return Object.entries(this.toObject()).map(([key, value]) => ({ key, value }));
  }

  has(name) {
    return ask("has", this.#scope, String(name));
  }

  get(name) {
    return ask("get", this.#scope, String(name))[0];
  }

  /** A request shows the value as Postman does, as its `toString()`; a later script gets it back as it was. */
  set(name, value) {
    tell("set", this.#scope, String(name), String(value), value === undefined ? [] : [value]);
  }

  unset(name) {
    tell("unset", this.#scope, String(name));
  }

  clear() {
    tell("clear", this.#scope);
  }

  toObject() {
    return ask("all", this.#scope);
  }

  toJSON() {
    return { values: this.values };
  }

  replaceIn(template) {
    if (typeof template === "string") {
      return template.includes("{{") ? ask("replace_in", this.#scope, template) : template;
    }
    if (Array.isArray(template)) return template.map((item) => this.replaceIn(item));
    if (template === null || typeof template !== "object") return template;

    const plain = template.toJSON?.() ?? template;
    return Object.fromEntries(Object.entries(plain).map(([key, item]) => [key, this.replaceIn(item)]));
  }
}

const secrets = new Scope("vault");

export const vault = {
  get: async (name) => secrets.get(name),
  set: async (name, value) => secrets.set(name, value),
  unset: async (name) => secrets.unset(name),
};
