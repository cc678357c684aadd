"""Postman items that use each part of `pm` and of the older API. Some tests fail on purpose."""


def item(name, test="", before="", **request):
    events = [
        {"listen": when, "script": {"exec": source.strip().splitlines()}}
        for when, source in {"prerequest": before, "test": test}.items()
        if source
    ]
    return {
        "id": f"id-{name}",
        "name": name,
        "event": events,
        "request": {"url": "{{baseUrl}}/echo"} | request,
    }


def folder(name, *items, test="", before=""):
    return {"name": name, "item": list(items), "event": item(name, test, before)["event"]}


ASSERTIONS = """
const to = () => pm.response.to;
const checks = {
  status: () => to().have.status(200), wrongStatus: () => to().have.status(201),
  reason: () => to().have.status("OK"), ok: () => to().be.ok, success: () => to().be.success,
  notFound: () => to().be.notFound, error: () => to().not.be.error, json: () => to().be.json,
  header: () => to().have.header("content-type", "application/json"), noHeader: () => to().have.header("X-No"),
  body: () => to().have.body(/echo/), jsonBody: () => to().have.jsonBody("method", "GET"),
  schema: () => to().have.jsonSchema({ required: ["method"] }),
  wrongSchema: () => to().have.jsonSchema({ required: ["nothing"] }),
  time: () => pm.expect(pm.response.responseTime).to.be.below(60000),
  size: () => pm.expect(pm.response.size().body).to.equal(pm.response.text().length),
  stream: () => pm.expect(pm.response.stream.toString()).to.equal(pm.response.text()),
  headers: () => pm.expect(pm.response.headers.get("CONTENT-TYPE")).to.include("json"),
  deep: () => pm.expect({ a: [1] }).to.eql({ a: [1] }), oneOf: () => pm.expect(3).to.be.oneOf([1, 2]),
  misspelt: () => pm.expect(1).to.be.tru, thrown: () => { throw new Error("no"); },
  mime: () => pm.expect(pm.response.contentInfo().mimeFormat).to.equal("json"),
};
Object.entries(checks).forEach(([name, check]) => pm.test(name, check));
pm.test("later", (done) => setTimeout(done, 5));
pm.test("later, failing", (done) => setTimeout(() => done(new Error("no")), 15));
pm.test.skip("skipped", () => {});
pm.test("no body");
"""

VARIABLES = """
pm.globals.set("who", "global"); pm.test("1 " + pm.variables.get("who"));
pm.collectionVariables.set("who", "collection"); pm.test("2 " + pm.variables.get("who"));
pm.environment.set("who", "environment"); pm.test("3 " + pm.variables.get("who"));
pm.variables.set("who", "local"); pm.test("4 " + pm.variables.get("who") + pm.globals.get("who"));
pm.variables.unset("who"); pm.environment.unset("who"); pm.test("5 " + pm.variables.get("who"));
pm.environment.set("fromRow", "environment"); pm.test("6 " + pm.variables.get("fromRow"));
pm.environment.set("count", 5); pm.environment.set("list", [1, 2]); pm.environment.set("flag", false);
pm.environment.set("nested", "{{who}}-{{count}}"); pm.environment.set("empty", "");
pm.test("7 " + pm.variables.replaceIn("{{nested}} {{unknown}}") + pm.environment.get("nested"));
pm.test("8 " + [pm.environment.has("count"), pm.environment.has("who"), pm.globals.get("nothing")]);
pm.test("9 " + JSON.stringify(pm.iterationData.toObject()) + pm.iterationData.get("number"));
pm.test("10 " + pm.environment.name + pm.environment.get("flagged") + (pm.collectionVariables.get("written") + 1));
pm.test("11 " + /^[0-9a-f-]{36}$/.test(pm.variables.replaceIn("{{$guid}}")));
pm.environment.set("date", new Date(0)); pm.environment.set("nothing", undefined);
pm.variables.set("grows", [1]); pm.variables.get("grows").push(2);
pm.test("13 " + pm.variables.get("grows") + pm.environment.get("date").getTime() + pm.test.index());
pm.test("14 " + typeof pm.environment.values.each + ["B", "é", "a", "A", "f"].sort((a, b) => a.localeCompare(b)));
pm.test("12 " + JSON.stringify(pm.variables.replaceIn({ a: ["{{count}}"] })));
"""

LIBRARIES = """
const lodash = require("lodash"), moment = require("moment"), uuid = require("uuid");
pm.test(lodash.camelCase("a b") + moment.utc("2020-02-03").format("D MMM") + uuid.v4().length + uuid().length);
pm.test(CryptoJS.HmacSHA256("a", "b").toString(CryptoJS.enc.Base64));
pm.test(CryptoJS.AES.decrypt(CryptoJS.AES.encrypt("hello", "key").toString(), "key").toString(CryptoJS.enc.Utf8));
pm.test(cheerio.load("<p>a<b>b</b></p>")("b").text() + JSON.stringify(xml2Json("<a x='1'><b>2</b></a>")));
pm.test("" + tv4.validate(1, { type: "string" }) + new (require("ajv"))().validate({ type: "number" }, 1));
pm.test(JSON.stringify(require("csv-parse/lib/sync")("a,b\\n1,2", { columns: true })));
pm.test(btoa("a:b") + atob("YQ==") + Buffer.from("é").toString("base64"));
pm.test(require("url").parse("http://a/b?c=1", true).query.c + require("querystring").stringify({ a: "b c" }));
pm.test(require("path").basename("/a/b.c") + require("util").format("%s!", 1) + typeof require("assert").ok);
pm.test(new (require("postman-collection").Url)("http://a/b?c=1").getPathWithQuery());
"""

LEGACY = """
tests["code"] = responseCode.code === 200 && responseCode.name === "OK";
tests["body"] = JSON.parse(responseBody).method === "POST" && responseBody.has("echo");
tests["failing"] = responseHeaders["Content-Type"] === "text/html";
tests[postman.getResponseHeader("content-type") + (typeof responseTime) + iteration] = true;
postman.setEnvironmentVariable("old", 7); postman.setGlobalVariable("older", true);
tests[typeof postman.getEnvironmentVariable("old") + environment.old + globals.older + data.fromRow] = true;
postman.clearEnvironmentVariable("old");
tests["" + postman.getEnvironmentVariable("old") + request.method + request.name + request.data.a] = true;
tests[_.pluck([{ a: 1 }], "a").join() + request.headers["x-kind"]] = true;
"""

EDITING = """
pm.request.headers.add({ key: "X-Added", value: "{{count}}" });
pm.request.headers.upsert({ key: "X-Kind", value: "new" });
pm.request.headers.remove("X-Gone");
pm.request.url.query.add({ key: "page", value: "2" });
pm.request.url.path.push("more");
pm.request.method = "PUT";
pm.test("before " + pm.request.body.raw + pm.request.url.getQueryString());
pm.request.body.update(JSON.stringify({ ...JSON.parse(pm.request.body.raw), b: 2 }));
"""

SENDING = """
const base = pm.variables.get("baseUrl");
pm.sendRequest(base + "/first", (error, response) => {
  pm.test("first " + error + response.code + response.json().target + response.headers.get("content-type"));
  pm.environment.set("earned", response.json().method);
  pm.sendRequest({
    url: base + "/second", method: "POST", header: { "X-Kind": "side" },
    body: { mode: "urlencoded", urlencoded: [{ key: "a", value: "b c" }] },
    auth: { type: "basic", basic: [{ key: "username", value: "u" }, { key: "password", value: "p" }] },
  }, (_, second) => pm.test("second", () => pm.expect(second).to.have.status(200)));
});
"""

COOKIES = """
pm.test("seen " + pm.cookies.get("visit").slice(4) + pm.cookies.has("none") + postman.getResponseCookie("visit").path);
const jar = pm.cookies.jar(), url = pm.variables.get("baseUrl");
jar.set(url, "added", "yes", () => jar.get(url, "added", (_, value) => {
  pm.test("jar " + value);
  jar.unset(url, "visit", () => jar.getAll(url, (_, all) => pm.test("left " + all.map((c) => c.name))));
}));
"""

TIMERS = """
const order = [];
let ticks = 0;
const ticking = setInterval(() => { if (++ticks === 3) { clearInterval(ticking); order.push("ticked"); } }, 1);
clearTimeout(setTimeout(() => order.push("never"), 1));
Promise.resolve().then(() => order.push("promise"));
setTimeout(() => pm.test("order " + order + ticks), 1000);
"""

HEADERS = [{"key": "X-Kind", "value": "old"}, {"key": "X-Gone", "value": "1"}]
FORM = {"mode": "urlencoded", "urlencoded": [{"key": "a", "value": "{{count}}"}]}
INFO = """
const { eventName, iteration: turn, iterationCount, requestName, requestId } = pm.info, { location } = pm.execution;
pm.test([eventName, turn, iterationCount, requestName, requestId, location, location.current].join());
"""

ITEMS = [
    item("assertions", ASSERTIONS),
    item(
        "variables",
        before=VARIABLES,
        test='pm.test(JSON.stringify(["count", "list", "flag", "empty"].map((name) => pm.environment.get(name))));',
        url="{{baseUrl}}/{{nested}}/{{list}}/{{flag}}/{{fromRow}}",
    ),
    item("libraries", LIBRARIES),
    item("legacy", LEGACY, method="POST", header=HEADERS, body=FORM),
    item(
        "editing",
        before=EDITING,
        test='pm.test("after " + pm.request.headers.get("X-Added") + pm.request.url.getPathWithQuery());',
        method="POST",
        url="{{baseUrl}}/edit?a={{count}}",
        header=HEADERS,
        body={"mode": "raw", "raw": '{"a": "{{count}}"}'},
    ),
    item(
        "comments",
        method="POST",
        header=[{"key": "Content-Type", "value": "application/json"}],
        body={"mode": "raw", "raw": '{"at": "{{date}}", /* a */ "url": "http://a" // b\n}'},
    ),
    item("replacing", before='pm.request.url = pm.variables.get("baseUrl") + "/replaced";'),
    item("sending", before=SENDING, url="{{baseUrl}}/{{earned}}"),
    item("cookies", COOKIES, url="{{baseUrl}}/cookie"),
    item("after cookies", 'pm.cookies.jar().clear(pm.variables.get("baseUrl"), () => {});'),
    item("timers", TIMERS),
    folder(
        "outer",
        folder("inner", item("nested", INFO, before=INFO), test=INFO),
        before="shared = { twice: (n) => n * 2 }; const local = 1;",
        test='pm.test("shared " + shared.twice(2) + typeof local);',
    ),
    item(
        "skipped", 'pm.test("never");', before='pm.test("asked"); pm.execution.skipRequest(); pm.test("not");'
    ),
    item("throwing", 'pm.test("still"); tests.legacy = true; nothing(); pm.test("not");', before="null.a;"),
    item("not parsing", "pm.test("),
    item(
        "unreachable",
        'pm.test("without a response", () => pm.response.to.have.status(200));',
        url="{{closed}}",
    ),
    item(
        "looping",
        """
        const turn = (pm.variables.get("turn") || 0) + 1;
        pm.variables.set("turn", turn);
        pm.execution.setNextRequest(turn % 3 ? "looping" : "id-last");
        """,
    ),
    item("jumped over", 'pm.test("never");'),
    item("last", "postman.setNextRequest(null); pm.visualizer.set('<b>{{a}}</b>', { a: 1 });"),
    item("never", 'pm.test("never");'),
]
