"""Work out a PowerShell script's values from its syntax alone, and list the commands that it would run."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote

from sendoff.formats.snippets.reading.draft import Draft
from sendoff.formats.snippets.reading.scanner import Scanner
from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json

_BLANKS = r"(?:[^\S\n]|`[^\S\n]*\n|<#(?s:.*?)#>|#.*)*+"
_BREAKS = r"(?:[\s;]|`\n|<#(?s:.*?)#>|#.*)*+"
_BESIDE_THE_POINT = r"(?i)try\s*\{|if\s*\([^\n{]*\{\s*throw\b[^\n}]*\}"
_VARIABLE = r"\$(?:\{([^{}]+)\}|((?i:env:)?\w+))"
_SINGLE = "'\u2018\u2019\u201a\u201b"  # PowerShell takes typographic quotes for straight ones
_DOUBLE = '"\u201c\u201d\u201e'
_ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
_CONSTANTS = {"true": True, "false": False, "null": None}


class Parameter(str):
    """An unquoted `-Name`."""

    __slots__ = ()


@dataclass
class Call:
    name: str
    arguments: list[Json]
    piped: Json = None


@dataclass
class Instance:
    """A web session or a cookie."""

    arguments: list[Json] = field(default_factory=list)
    properties: dict[str, Json] = field(default_factory=dict)
    cookies: list["Instance"] = field(default_factory=list)


class Script(Scanner):
    def __init__(self, text: str, draft: Draft) -> None:
        super().__init__(text)
        self._draft = draft
        self._variables: dict[str, Json] = {}
        self._calls: list[Call] = []

    def calls(self) -> list[Call]:
        last_call = max((it.start() for it in re.finditer(r"(?i)Invoke-(?:Web|Rest)", self.text)), default=-1)
        while self.take(_BREAKS) and not self.is_done:
            if self._calls and self.position > last_call:
                break  # what is done with the response is of no interest
            self._statement()
        return self._calls

    def text_of(self, value: Json) -> str:
        if isinstance(value, dict | list | Call | Instance):
            raise self._needs_running()
        return str(value) if isinstance(value, bool) else "" if value is None else exact_json.text_of(value)

    def _statement(self) -> None:
        if self.sees(r"-\w"):
            raise self.error("A line begins with a parameter", "End the line before it with a backtick.")
        if self.take(_BESIDE_THE_POINT):
            return
        if assignment := self.take(r"\$(\w+)[ \t]*=\s*"):
            self._variables[assignment[1].lower()] = self._pipeline()
        elif member := self.take(r"""\$(\w+)(?:\.(\w+)|\[["']([^"']+)["']\])[ \t]*=\s*"""):
            self._set(self._variable(member[1]), member[2] or member[3], self._pipeline())
        elif addition := self.take(r"(?i)\$(\w+)(?:\.Cookies)?\.Add\("):
            self._add(self._variable(addition[1]), self._list())
        else:
            self._pipeline()

    def _set(self, owner: Json, name: str, value: Json) -> None:
        if not isinstance(owner, dict | Instance):
            raise self._needs_running()
        (owner if isinstance(owner, dict) else owner.properties)[name] = value

    def _add(self, owner: Json, arguments: list[Json]) -> None:
        match owner, arguments:
            case Instance(), [*_, Instance() as cookie]:
                owner.cookies.append(cookie)
            case dict(), [name, value]:
                owner[self.text_of(name)] = value
            case _:
                raise self._needs_running()

    def _pipeline(self) -> Json:
        value = self._command(None) if self.sees(r"[A-Za-z]") else self._sum()
        while self.take(rf"{_BLANKS}\|\s*"):
            if isinstance(value, Call):
                self.take(r"[^\n)]*")
            else:
                value = self._command(value)
        return value

    def _command(self, piped: Json) -> Json:
        call = Call(self.expect(r"[\w.-]+", "A command is missing")[0].lower(), [], piped)
        if call.name == "new-object":
            return self._instance(self.expect(r"(?i)\s+(?:-TypeName\s+)?([^\s()]+)", "A type is missing")[1])

        while self.take(_BLANKS) and self.sees(r"[^\n;|)}]"):
            call.arguments += self._argument()
        if call.name == "convertto-json":
            self._draft.note("ConvertTo-Json's data was kept, but its spacing and order may differ.")
            values = (value for value in call.arguments if not isinstance(value, Parameter))
            return self._as_json(next(values, None) if piped is None else piped)
        if call.name not in ("get-item", "get-content"):
            self._calls.append(call)
        return call

    def _as_json(self, value: Json) -> str:
        try:
            return exact_json.dumps(value)
        except TypeError:
            raise self._needs_running() from None

    def _instance(self, kind: str) -> Json:
        arguments = self._list() if self.take(r"[ \t]*\(") else []
        if re.search(r"(?i)Dictionary|Hashtable", kind):
            return {}
        if not re.search(r"(?i)(?:WebRequestSession|Cookie)\W*$", kind):
            raise self._needs_running()
        return Instance(arguments)

    def _argument(self) -> list[Json]:
        if parameter := self.take(r"(-[A-Za-z]\w*)(?::|(?![^\s;|)]))"):
            return [Parameter(parameter[1])]
        if splat := self.take(r"@(\w+)"):
            if not isinstance(table := self._variable(splat[1]), dict):
                raise self._needs_running()
            return [item for name, value in table.items() for item in (Parameter(f"-{name}"), value)]
        if self.sees(rf"[(@{_SINGLE}{_DOUBLE}]|\$\(|{_VARIABLE}(?![^\s;|)])"):
            return [self._value()]
        return [self._expanded(r"(?![^\s;|)}])")]

    def _sum(self) -> Json:
        value = self._value()
        while self.take(r"[ \t]*\+\s*"):
            if type(value) is not str:
                raise self._needs_running()
            value += self.text_of(self._value())
        return value

    def _value(self) -> Json:
        if self.sees(f"@?[{_SINGLE}{_DOUBLE}]"):
            return self._string()
        if self.take(r"(?i)(?:\[(?:ordered|pscustomobject)\]\s*)?@\{"):
            return self._table()
        if self.take(r"@\("):
            return self._list()
        if self.take(r"\$?\(\s*"):
            value = self._pipeline()
            self.expect(r"\s*\)(?:\.\w+)*", "A parenthesis is never closed")
            return value
        if variable := self.take(rf"{_VARIABLE}(?![\w.\[:])"):
            return self._variable(variable[1] or variable[2])
        if number := self.take(r"-?(?:0|[1-9]\d*)(?:\.\d+)?"):
            return exact_json.loads(number[0])
        return self._conversion()

    def _conversion(self) -> Json:
        """The few .NET calls that devtools and documentation put around a value."""
        if character := self.take(r"(?i)\[char\](\d{1,5})"):
            return chr(int(character[1]))
        if self.take(r"(?i)\[(?:System\.)?Text\.Encoding\]::UTF8\.GetBytes\("):
            return "".join(map(self.text_of, self._list()))
        if self.take(r"(?i)\[(?:System\.)?Uri\]::EscapeDataString\("):
            return quote("".join(map(self.text_of, self._list())), safe="{}")
        if constructor := self.take(r"(?i)\[([\w.]+)\]::new(?=\()"):
            return self._instance(constructor[1])
        raise self._needs_running()

    def _table(self) -> dict[str, Json]:
        table = {}
        while self.take(_BREAKS) and not self.take(r"\}"):
            name = bare[0] if (bare := self.take(r"[\w.-]+")) else self.text_of(self._value())
            self.expect(r"\s*=\s*", "A table's key has no =")
            table[name] = self._pipeline()
        return table

    def _list(self) -> list[Json]:
        values = []
        while self.take(rf"{_BREAKS},?{_BREAKS}") and not self.take(r"\)"):
            values.append(self._sum())
        return values

    def _string(self) -> str:
        if here := self.take(r"(?s)@'[ \t]*\n(.*?)\n'@"):
            return here[1]
        if self.take(r'@"[ \t]*\n'):
            return self._expanded(r'\n"@')
        if self.take(f"[{_DOUBLE}]"):
            return self._expanded(f"[{_DOUBLE}](?![{_DOUBLE}])", doubled=f"[{_DOUBLE}]([{_DOUBLE}])")
        pattern = f"[{_SINGLE}]((?:[^{_SINGLE}]|[{_SINGLE}]{{2}})*+)[{_SINGLE}]"
        return re.sub(f"[{_SINGLE}]([{_SINGLE}])", r"\1", self.expect(pattern, "A quote is never closed")[1])

    def _expanded(self, closing: str, doubled: str = "(?!)") -> str:
        pieces, start = [], self.position
        while not self.take(closing):
            if escape := self.take(r"(?s)`(?:u\{([\da-fA-F]{1,5})\}|(.))"):
                pieces.append(chr(int(escape[1], 16)) if escape[1] else _ESCAPES.get(escape[2], escape[2]))
            elif variable := self.take(_VARIABLE):
                pieces.append(self.text_of(self._variable(variable[1] or variable[2])))
            elif self.sees(r"\$\("):
                pieces.append(self.text_of(self._subexpression()))
            elif plain := self.take(doubled) or self.take(r"(?s)(\w+|.)"):
                pieces.append(plain[1])
            else:
                self.position = start
                raise self.error("A quote is never closed")
        return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _subexpression(self) -> Json:
        self.take(r"\$\(\s*")
        value = self._pipeline()
        self.expect(r"\s*\)", "A parenthesis is never closed")
        return value

    def _variable(self, name: str) -> Json:
        if name.lower() in _CONSTANTS:
            return _CONSTANTS[name.lower()]
        if name.lower() in self._variables:
            self._draft.count_expansion(self._variables[name.lower()])
            return self._variables[name.lower()]
        return self._draft.variable(re.sub(r"(?i)^env:", "", name))

    def _needs_running(self) -> UsageError:
        if self.is_done:
            return self.error("The script stops short, or has a value that only running it would give")
        hint = "Put the value itself, or a {{variable}}, in its place."
        return self.error("There is a value that only running the script would give", hint)
