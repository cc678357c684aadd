// Requests as Sendoff's files have them, to and from postman-collection's `Request`, which scripts edit.

import { library } from "./libraries.js";
import { expect } from "./tests.js";

const LANGUAGES = ["json", "xml", "html", "javascript"];

export function toPostman(source) {
  const request = new (library("postman-collection").Request)({
    method: source.method,
    url: source.url,
    header: source.headers.map(toPair),
    body: source.body ? bodyToPostman(source.body) : undefined,
    auth: source.auth ?? undefined,
    description: source.description || undefined,
  });
  source.params.forEach((entry) => request.url.query.add(toPair(entry)));
  source.pathParams.forEach((entry) => request.url.variables.upsert(toPair(entry)));
  return Object.defineProperty(request, "to", { get: () => expect(request).to });
}

/** `request` may be anything that `pm.sendRequest` takes, and its parts anything that a script assigned. */
export function fromPostman(request) {
  const { Request, RequestBody, Url } = library("postman-collection");
  const { method, url, headers, body, auth } = Request.isRequest(request) ? request : new Request(request);
  return {
    method,
    url: (Url.isUrl(url) ? url : new Url(url)).toString(),
    headers: headers.map(toEntry),
    body: bodyFromPostman(typeof body === "string" ? new RequestBody(body) : body),
    auth: auth?.toJSON?.() ?? auth ?? null,
  };
}

/** Only these parts are replaced, so what a script left alone is still sent exactly as it was typed. */
export function changesBetween(before, after) {
  const changed = Object.keys(after).filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return changed.length ? Object.fromEntries(changed.map((key) => [key, after[key]])) : null;
}

function toPair({ name, value, enabled }) {
  return enabled ? { key: name, value } : { key: name, value, disabled: true };
}

function toEntry({ key, value, disabled }) {
  return { name: String(key ?? ""), value: String(value ?? ""), enabled: !disabled };
}

function rowsOf(list) {
  return list?.all?.() ?? list ?? [];
}

function bodyToPostman(body) {
  switch (body.type) {
    case "form":
      return { mode: "urlencoded", urlencoded: body.fields.map(toPair) };
    case "multipart":
      return { mode: "formdata", formdata: body.parts.map(partToPostman) };
    case "file":
      return { mode: "file", file: { src: body.path } };
    case "graphql":
      return { mode: "graphql", graphql: { query: body.query, variables: body.variables, operationName: body.operationName } };
    default:
      return { mode: "raw", raw: body.text, options: { raw: { language: body.type } } };
  }
}

function partToPostman(part) {
  const content = part.file === null ? { type: "text" } : { type: "file", src: part.file };
  return { ...toPair(part), ...content, contentType: part.contentType || undefined };
}

function bodyFromPostman(body) {
  const content = body && !body.disabled ? body[body.mode] : undefined;
  if (!content) return null;

  switch (body.mode) {
    case "urlencoded":
      return { type: "form", fields: rowsOf(content).map(toEntry) };
    case "formdata":
      return { type: "multipart", parts: rowsOf(content).map(partFromPostman) };
    case "file":
      return { type: "file", path: content.src ?? "" };
    case "graphql": {
      const { query, variables, operationName } = content;
      return { type: "graphql", query, variables: asText(variables ?? ""), operationName };
    }
    default: {
      const language = body.options?.raw?.language;
      return { type: LANGUAGES.includes(language) ? language : "text", text: asText(content) };
    }
  }
}

function partFromPostman(part) {
  return { ...toEntry(part), file: part.type === "file" ? String(part.src ?? "") : null, contentType: part.contentType };
}

function asText(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}
