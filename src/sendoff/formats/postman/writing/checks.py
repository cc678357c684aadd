"""Checks and `extract` as Postman's tests. A check type that has a counterpart is a line in `_WRITERS`."""

from collections.abc import Callable
from functools import partial

from pydantic import TypeAdapter

from sendoff.engine.checks.examiner import claim_of, options_of, verify_check
from sendoff.engine.extraction import link_pattern, parse_source
from sendoff.formats.postman.writing import javascript, paths
from sendoff.formats.postman.writing.javascript import NoCounterpartError
from sendoff.model import exact_json
from sendoff.model.base import as_list
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Milliseconds
from sendoff.model.templates import has_placeholder

Options = dict[str, Json]

_JSON, _TEXT, _WHOLE = "pm.response.json()", "pm.response.text()", "wholeBody()"
_STATUS_WORDS = {"success": "2xx", "error": "[45]xx"}


def script_for(check: Check) -> str:
    """Raises `NoCounterpartError` for a check that Postman cannot make."""
    try:
        verify_check(check)
        if check.type not in _WRITERS:
            raise NoCounterpartError(f"the {check.type} check")
        lines = _WRITERS[check.type](options_of(check))
    except (SendoffError, LookupError, ValueError):  # one with variables is not verified before it runs
        raise NoCounterpartError("a check that is not valid") from None
    return javascript.block(f"pm.test({_title(check)}, () => {{", lines, "});")


def skipped_script_for(check: Check) -> str:
    return f"pm.test.skip({_title(check)}, () => {{}});"


def found_by(source: str, response: str = "pm.response") -> str:
    """An expression for what `extract` would find. It is undefined, or throws, when there is nothing."""
    kind, argument = parse_source(source)
    if kind == "status":
        return f"{response}.code"
    if kind == "regex":
        return f"captured({response}.text(), {javascript.pattern(argument)})"
    if kind == "link":
        links = f'headerValues({response}, "Link").join(", ")'
        return f"captured({links}, {javascript.pattern(link_pattern(argument))})"
    if kind == "path":
        root = f"{response}.json()"
        return paths.only_match(argument, root) or f"{paths.matches(argument, root)}[0]"
    return f"{kind}Values({response}, {javascript.text(argument)})[0]"


def _title(check: Check) -> str:
    return javascript.quoted(check.name or claim_of(check))


def _texts(value: Json) -> list[str]:
    listed = as_list(value)
    assert isinstance(listed, list | tuple)
    return list(map(exact_json.text_of, listed))


def _path_in(options: Options) -> str:
    return exact_json.text_of(options.get("path") or "")


def _status(options: Options) -> list[str]:
    words = [word if has_placeholder(word) else word.strip().lower() for word in _texts(options["expected"])]
    if all(word.isdigit() or has_placeholder(word) for word in words):
        codes = ", ".join(map(javascript.number, words))
        return [
            f"pm.expect(pm.response.code).to.{f'be.oneOf([{codes}])' if words[1:] else f'equal({codes})'};"
        ]
    if any(map(has_placeholder, words)):
        raise NoCounterpartError("a status check with both a class and a variable")
    classes = "|".join(_STATUS_WORDS.get(word, word).replace("x", r"\d") for word in words)
    return [f"pm.expect(String(pm.response.code)).to.match(/^({classes})$/);"]


def _named_value(kind: str, options: Options) -> list[str]:
    values = f"{kind}Values(pm.response, {javascript.text(exact_json.text_of(options['path']))})"
    lines = [
        f"pm.expect(value).to.{verb}({javascript.text(exact_json.text_of(options[key]))});"
        for key, verb in (("expected", "equal"), ("contains", "include"))
        if options.get(key) is not None
    ]
    if not lines:
        return [f"pm.expect({values}).to.not.be.empty;"]
    return [javascript.block(f"forSome({values}, (value) => {{", lines, "});")]


def _latency(options: Options) -> list[str]:
    most = options["max"]
    most = most if has_placeholder(str(most)) else TypeAdapter(Milliseconds).validate_python(most)
    return [f"pm.expect(pm.response.responseTime).to.be.at.most({javascript.number(most)});"]


def _selected(options: Options, lines: list[str], whole: str = _WHOLE) -> list[str]:
    """`lines` are about `value`, which is each thing that the check's path selects, or else `whole`."""
    path = _path_in(options)
    if not path:
        return [f"const value = {whole};", *lines]
    if only := paths.only_match(path, _JSON):
        return [f"const value = {only};", "pm.expect(value).to.not.be.undefined;", *lines]
    return _for_each(paths.matches(path, _JSON), options, lines)


def _for_each(values: str, options: Options, lines: list[str]) -> list[str]:
    loop = "forSome" if options.get("match") == "any" else "forEvery"
    return [javascript.block(f"{loop}({values}, (value) => {{", lines, "});")]


def _exists(options: Options, *, is_wanted: bool) -> list[str]:
    path, negation = _path_in(options) or "$", "not." * is_wanted
    if only := paths.only_match(path, _JSON):
        return [f"pm.expect({only}).to.{negation}be.undefined;"]
    return [f"pm.expect({paths.matches(path, _JSON)}).to.{negation}be.empty;"]


def _equals(options: Options, *, is_wanted: bool) -> list[str]:
    expected, negation = options["expected"], "" if is_wanted else "not."
    if not has_placeholder(exact_json.dumps(expected)):
        line = f"pm.expect(value).to.{negation}eql({javascript.data(expected)});"
    elif isinstance(expected, str):
        line = f"pm.expect(textOf(value)).to.{negation}equal({javascript.text(expected)});"
    else:
        same = f"isSame(value, {javascript.data(expected, to_compare=True)})"
        line = f"pm.expect({same}, textOf(value)).to.{negation}be.true;"
    as_text = f"{_TEXT} === {javascript.text(expected)} ? {_TEXT} : " if isinstance(expected, str) else ""
    return _selected(options, [line], as_text + _WHOLE)


def _contains(options: Options, *, is_wanted: bool) -> list[str]:
    expected = options["expected"]
    sought = javascript.data(expected, to_compare=True)
    line = f"pm.expect(holds(value, {sought}), textOf(value)).to.be.{'true' if is_wanted else 'false'};"
    return _selected(options, [line], _WHOLE if isinstance(expected, dict) else _TEXT)


def _regex(options: Options, *, is_wanted: bool) -> list[str]:
    pattern = javascript.pattern(exact_json.text_of(options["expected"]))
    return _selected(
        options, [f"pm.expect(textOf(value)).to.{'' if is_wanted else 'not.'}match({pattern});"], _TEXT
    )


def _type(options: Options) -> list[str]:
    name = exact_json.text_of(options["expected"])
    if name.lower() == "integer":
        return _selected(options, ["pm.expect(value).to.satisfy(Number.isInteger);"])
    wanted = javascript.text(name if has_placeholder(name) else name.lower())
    return _selected(options, [f"pm.expect(value).to.be.a({wanted});"])


def _length(options: Options) -> list[str]:
    bounds = (("expected", "equal"), ("min", "be.at.least"), ("max", "be.at.most"))
    lines = [
        f"pm.expect(sizeOf(value)).to.{verb}({javascript.number(options[key])});"
        for key, verb in bounds
        if options.get(key) is not None
    ]
    return _selected(options, lines)


def _bound(verb: str, options: Options) -> list[str]:
    limit = javascript.number(options["expected"])
    return _selected(options, [f'pm.expect(value).to.be.a("number").and.{verb}({limit});'])


def _json_schema(options: Options) -> list[str]:
    schema = options.get("expected", options.get("schema"))
    if isinstance(schema, str) and not schema.lstrip().startswith("{"):
        raise NoCounterpartError("a schema's file that is not in the export")
    schema = exact_json.loads(schema) if isinstance(schema, str) else schema
    if newer := sorted(_keys_in(schema) & _NEWER_KEYWORDS):
        raise NoCounterpartError(f"JSON Schema's {newer[0]}")
    if isinstance(schema, dict):  # Postman's validator refuses a draft that it does not know by name
        schema = {key: value for key, value in schema.items() if key != "$schema"}
    lines = [
        'const validator = new (require("ajv"))({ logger: false, unknownFormats: "ignore" });',
        f"const fits = validator.validate({javascript.data(schema)}, value);",
        "pm.expect(fits, validator.errorsText()).to.be.true;",
    ]
    return _selected(options, lines, _JSON)


_NEWER_KEYWORDS = frozenset(
    {"prefixItems", "unevaluatedItems", "unevaluatedProperties", "dependentRequired", "dependentSchemas"}
    | {"minContains", "maxContains", "$dynamicRef", "$recursiveRef", "$anchor"}
)
"""Postman's validator stops at draft 7, and would pass over these without a word."""


def _keys_in(value: Json) -> set[str]:
    if isinstance(value, dict):
        return set(value).union(*map(_keys_in, value.values()))
    return set[str]().union(*map(_keys_in, value)) if isinstance(value, list) else set()


def _snapshot(options: Options) -> list[str]:
    if isinstance(options["expected"], str):
        raise NoCounterpartError("a snapshot's file that is not in the export")
    of_values = options.get("mode") == "values"
    lines = [f"const saved = {javascript.data(options['expected'], to_compare=of_values)};"]

    compared = "value, saved"
    if ignored := _texts(options.get("ignore", [])):
        lines.append(javascript.block("const kept = (it) => {", _dropping(ignored), "};"))
        compared = "kept(value), kept(saved)"
    lines.append(f"pm.expect({'isSame' if of_values else 'hasShape'}({compared}), textOf(value)).to.be.true;")
    return _selected(options, lines, _JSON)


def _dropping(ignored: list[str]) -> list[str]:
    return [*(f"it = {paths.without(path, 'it')};" for path in ignored), "return it;"]


def _jwt(options: Options) -> list[str]:
    if options.get("key") is not None:
        raise NoCounterpartError("verifying a JWT's signature")
    lines = ["const claims = claimsOf(value);"]
    if options.get("min") is not None:
        lines.append(
            f"pm.expect(claims.exp - Date.now() / 1000).to.be.at.least({javascript.number(options['min'])});"
        )
    for name, expected in options.get("claims", {}).items():
        claim, wanted = f"claims[{javascript.quoted(name)}]", javascript.data(expected, to_compare=True)
        same = f"isSame({claim}, {wanted})"
        if name == "aud":  # RFC 7519, section 4.1.3
            same += f" || [claims.aud].flat().some((one) => isSame(one, {wanted}))"
        lines.append(f"pm.expect({same}, {javascript.quoted(name)}).to.be.true;")

    for kind in ("header", "cookie"):
        if options.get(kind):
            return _for_each(f"{kind}Values(pm.response, {javascript.text(options[kind])})", options, lines)
    return _selected(options, lines)


_WRITERS: dict[str, Callable[[Options], list[str]]] = {
    "status": _status,
    "header": partial(_named_value, "header"),
    "cookie": partial(_named_value, "cookie"),
    "latency": _latency,
    "is-json": lambda _: [f"JSON.parse({_TEXT});"],
    "no-error": lambda _: ["pm.expect(pm.response.code).to.be.below(400);"],
    "exists": partial(_exists, is_wanted=True),
    "not-exists": partial(_exists, is_wanted=False),
    "equals": partial(_equals, is_wanted=True),
    "not-equals": partial(_equals, is_wanted=False),
    "contains": partial(_contains, is_wanted=True),
    "not-contains": partial(_contains, is_wanted=False),
    "regex": partial(_regex, is_wanted=True),
    "not-regex": partial(_regex, is_wanted=False),
    "type": _type,
    "length": _length,
    "greater-than": partial(_bound, "above"),
    "less-than": partial(_bound, "below"),
    "json-schema": _json_schema,
    "snapshot": _snapshot,
    "jwt": _jwt,
}
