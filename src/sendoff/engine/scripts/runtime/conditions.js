// What the `if` of a step can see: every variable by its name, and the response that the step waits for.

const WORDS = new Map([
  ["true", true],
  ["false", false],
]);

export function conditionScope(pm) {
  // Inputs and the cells of a CSV file are text, and the text "false" would count as true.
  const read = (name) => {
    const value = pm.variables.get(name);
    return WORDS.get(value) ?? value;
  };
  const response = pm.response && partsOf(pm.response);
  const given = {
    vars: new Proxy({}, { get: (_, name) => (typeof name === "string" ? read(name) : undefined) }),
    response,
    // What a `{{name}}` in a condition becomes.
    $variable(name) {
      if (!pm.variables.has(name)) throw new ReferenceError(`{{${name}}} is not defined`);
      return read(name);
    },
  };
  const isPart = (name) => ["status", "headers", "body"].includes(name);

  return new Proxy(given, {
    has: (_, name) => Object.hasOwn(given, name) || isPart(name) || pm.variables.has(name),
    get(_, name) {
      if (typeof name !== "string" || Object.hasOwn(given, name)) return given[name];
      return pm.variables.has(name) ? read(name) : response?.[name];
    },
  });
}

function partsOf(response) {
  return {
    status: response.code,
    time: response.responseTime,
    get headers() {
      const byName = new Map(response.headerRows().map(({ key, value }) => [key.toLowerCase(), value]));
      return new Proxy({}, { get: (_, name) => byName.get(String(name).toLowerCase()) });
    },
    get body() {
      try {
        return response.json();
      } catch {
        return response.text();
      }
    },
  };
}
