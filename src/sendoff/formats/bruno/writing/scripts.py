"""Scripts for Bruno. One that is written for Postman gets a first line that loads the export's own `pm`."""

import re
from importlib.resources import files

from sendoff.formats.bruno.auth import Remark
from sendoff.formats.bruno.scripts import REQUIRE, SHIM

_SUPPLIED = (
    *("pm", "tp", "postman", "tests", "responseBody", "responseCode", "responseTime", "responseHeaders"),
    *("environment", "globals", "data", "iteration", "CryptoJS", "tv4"),
)
_BRUNOS_MODULES = (
    "ajv", "atob", "axios", "btoa", "buffer", "chai", "crypto-js", "moment", "nanoid", "path", "tv4", "uuid",
)  # fmt: skip
_MISSING = re.compile(
    r"(?<![.\w$])(?:(?:pm|tp)\.(?:request\.auth|request\.to|cookies\.jar|execution\.location"
    r"|response\.(?:stream|contentInfo|dataURI|jsonp))\b"
    r"|(?:insomnia|pw|hopp|_|cheerio|Backbone|responseCookies)(?=\.\w)|xml2Json\b)"
)
_TEXT_OR_COMMENT = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")


def shim() -> bytes:
    return (files(__package__) / SHIM).read_bytes()


def remark_on(source: str, remark: Remark) -> None:
    for call in _MISSING.findall(_TEXT_OR_COMMENT.sub('""', source)):
        remark(f"Bruno gets no {call}, so a script will fail in")
    for module in REQUIRE.findall(source):
        if module.startswith("."):
            remark(f'Copy "{module}" into the exported folder, for')
        elif module not in _BRUNOS_MODULES:
            remark(
                f'Bruno\'s safe mode has no "{module}". Run with `--sandbox developer`, and install it, for'
            )


def with_shim(source: str) -> str:
    code = _TEXT_OR_COMMENT.sub('""', source)
    names = [name for name in _SUPPLIED if _is_borrowed(name, code)]
    if not names:
        return source.rstrip()
    first_line = f'const {{ {", ".join(names)} }} = require("./{SHIM}")();'
    return f"{first_line}\n{source.rstrip()}"


def _is_borrowed(name: str, code: str) -> bool:
    """Whether the script reads it, and declares nothing of that name."""
    declared = rf"\b(?:const|let|var|function|class)\s+(?:[{{\[][^=;]*)?\b{name}\b|,\s*{name}\s*=[^=>]"
    return bool(re.search(rf"(?<![.\w$]){name}\b(?!\s*:)", code)) and not re.search(declared, code)
