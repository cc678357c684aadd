// `pm.response`. What most scripts use is answered here; the rest by postman-collection, which is slow to load.

import { ask } from "./host.js";
import { library } from "./libraries.js";
import { expect } from "./tests.js";

export class Response {
  #source;
  #text;
  #headers;
  #stream;

  constructor(source) {
    this.#source = source;
    this.#text = source.text ?? undefined;
    this.code = source.code;
    this.status = source.status;
    this.responseTime = source.responseTime;
    this.responseSize = source.responseSize;
  }

  get to() {
    return expect(this).to;
  }

  get headers() {
    return (this.#headers ??= new (library("postman-collection").HeaderList)(null, this.headerRows()));
  }

  get stream() {
    return (this.#stream ??= library("buffer").Buffer.from(this.#read("bytes"), "latin1"));
  }

  get cookies() {
    const { Cookie, CookieList } = library("postman-collection");
    const lines = this.headerRows().filter(({ key }) => key.toLowerCase() === "set-cookie");
    return new CookieList(null, lines.map(({ value }) => Cookie.parse(value)));
  }

  headerRows() {
    return this.#source.headers.map(([key, value]) => ({ key, value }));
  }

  text() {
    return (this.#text ??= this.#read("text"));
  }

  json(reviver) {
    try {
      return JSON.parse(this.text(), reviver);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const found = this.text() ? `starts with ${JSON.stringify(this.text().slice(0, 1))}` : "is empty";
      throw Object.assign(error, { name: "JSONError", message: `The body is not JSON: it ${found}. (${error.message})` });
    }
  }

  reason() {
    return this.status;
  }

  details() {
    return { code: this.code, name: this.status, detail: "" };
  }

  size() {
    const lines = this.#source.headers.map(([name, value]) => `${name}: ${value}\r\n`);
    const header = `HTTP/1.1 ${this.code} ${this.status}\r\n${lines.join("")}\r\n`.length;
    return { body: this.responseSize, header, total: this.responseSize + header };
  }

  contentInfo() {
    return this.#full().contentInfo();
  }

  dataURI() {
    return this.#full().dataURI();
  }

  jsonp(reviver) {
    return this.#full().jsonp(reviver);
  }

  toJSON() {
    return { ...this, header: this.headerRows(), body: this.text() };
  }

  #full() {
    return new (library("postman-collection").Response)({ ...this, header: this.headerRows(), stream: this.stream });
  }

  /** A large body comes in pieces, and only if it is wanted. */
  #read(kind) {
    const pieces = [];
    for (let piece; (piece = ask("body", this.#source.id, kind, pieces.length)); ) pieces.push(piece);
    return pieces.join("");
  }
}
