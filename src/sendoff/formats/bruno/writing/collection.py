"""The files of a Bruno collection."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import groupby

from sendoff.formats.bruno import folders
from sendoff.formats.bruno.auth import Remark
from sendoff.formats.bruno.from_bru import METHODS
from sendoff.formats.bruno.scripts import SHIM
from sendoff.formats.bruno.syntax import Pair
from sendoff.formats.bruno.writing import auth, checks, environments, scripts
from sendoff.formats.bruno.writing.blocks import Blocks, on_one_line, pairs_of
from sendoff.formats.bruno.writing.message import Message, header_pairs
from sendoff.formats.exporting import Exportable, Exported
from sendoff.formats.parts import header_value
from sendoff.formats.remarks import Remarks
from sendoff.model import exact_json
from sendoff.model.bodies import METHODS_WITHOUT_BODY
from sendoff.model.documents import Example, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Branch, Leaf, Step
from sendoff.workspace.naming import distinct_stems

_RESERVED_NAMES = ("collection", "folder", folders.ENVIRONMENTS)
_CARRIED_SETTINGS = ("timeout", "followRedirects", "maxRedirects", "pruneBody")
_BUILT_NAME = re.compile(r"\{\{[^{}\"\n]*\{\{[^{}\n]+\}\}[^{}\"\n]*\}\}")


def write_bruno(exportable: Exportable) -> Exported:
    return _Writer(exportable).write()


class _Writer:
    def __init__(self, exportable: Exportable) -> None:
        self._exportable = exportable
        self._secrets = set(exportable.all_secrets)
        self._remarks = Remarks()
        self._files: dict[str, bytes] = {}

    def write(self) -> Exported:
        config = {
            "version": "1",
            "name": self._exportable.name,
            "type": "collection",
            "ignore": ["node_modules", ".git"],
            "scripts": {"flow": "sequential"},  # from the collection inwards, as in Sendoff
        }
        self._files[folders.BRU_CONFIG] = f"{json.dumps(config, indent=2, ensure_ascii=False)}\n".encode()

        root = self._exportable.with_globals
        self._files["collection.bru"] = bytes(self._folder(root.folder, None))
        self._write_inside(root, "", ())
        self._files |= environments.files_for(self._exportable, self._remarks)
        if any(f'require("./{SHIM}")'.encode() in content for content in self._files.values()):
            self._files[SHIM] = scripts.shim()
        return Exported(self._files, self._remarks.notes())

    def _write_inside(self, branch: Branch, path: str, above: tuple[Folder, ...]) -> None:
        ancestors, children = (*above, branch.folder), list(self._in_runnable_order(branch))
        names = (child.folder.name if isinstance(child, Branch) else child.request.name for child in children)
        stems = distinct_stems((*_RESERVED_NAMES, *names))[len(_RESERVED_NAMES) :]
        for seq, (child, stem) in enumerate(zip(children, stems, strict=True), start=1):
            if isinstance(child, Branch):
                self._files[f"{path}{stem}/folder.bru"] = bytes(self._folder(child.folder, seq))
                self._write_inside(child, f"{path}{stem}/", ancestors)
            else:
                blocks = self._request(Step(child.request, ancestors), child.examples, seq)
                self._files[f"{path}{stem}.bru"] = bytes(blocks)

    def _in_runnable_order(self, branch: Branch) -> Iterator[Branch | Leaf]:
        """Bruno runs all folders before any request beside them."""
        runs = [list(run) for _, run in groupby(branch.children, key=type)]
        for run in runs:
            if isinstance(run[0], Leaf) and run is not runs[-1]:
                name = run[0].request.name
                self._remarks.add("To keep the order, requests before a folder went into a new one", name)
                yield Branch(Folder(name=name), tuple(run))
            else:
                yield from run

    def _remark_for(self, item: Folder | Request) -> Remark:
        return partial(self._remarks.add, name=item.name)

    def _folder(self, folder: Folder, seq: int | None) -> Blocks:
        remark = self._remark_for(folder)
        blocks, own_auth = Blocks(remark), auth.auth_for_bruno(folder.auth, remark)
        if seq:
            blocks.values("meta", {"name": on_one_line(folder.name), "seq": str(seq)})
        blocks.pairs("headers", header_pairs(folder.headers, remark))
        blocks.values("auth", {"mode": own_auth.mode if seq or folder.auth else "none"})
        own_auth.write(blocks)
        self._write_variables(blocks, folder.variables)
        self._write_scripts(blocks, folder)
        blocks.text("docs", folder.docs)
        return blocks

    def _request(self, step: Step, examples: Sequence[Example], seq: int) -> Blocks:
        remark = self._remark_for(step.request)
        settings = reduce(HttpSettings.overlaid_with, (item.settings for item in step.lineage))
        inherited = tuple(header for folder in reversed(step.ancestors) for header in folder.headers)
        request, own_auth = _with_auth(step, inherited, remark)
        if settings.prune_body and request.method in METHODS_WITHOUT_BODY:
            request = request.replace(body=None, json_body=None)

        blocks, message = Blocks(remark), Message(request, remark, inherited)
        kind = "graphql" if message.mode == "graphql" else "http"
        blocks.values("meta", {"name": on_one_line(request.name), "type": kind, "seq": str(seq)})
        line = {"url": message.url, "body": message.mode, "auth": own_auth.mode}
        if request.method.lower() in METHODS:
            blocks.values(request.method.lower(), line)
        else:
            blocks.values("http", {"method": request.method} | line)
        message.write_parameters(blocks)
        own_auth.write(blocks)
        message.write_body(blocks)

        self._write_variables(blocks, request.vars)
        variables, extracting = checks.variables_and_script(request.extract, remark)
        blocks.pairs("vars:post-response", variables)
        asserts, tests = checks.asserts_and_tests(request.assertions, remark)
        blocks.pairs("assert", asserts, quotes_names=False)
        self._write_scripts(blocks, request, extracting)
        blocks.text("tests", scripts.with_shim(tests))
        blocks.values("settings", _settings(settings))
        blocks.text("docs", request.description)
        for example in examples:
            blocks.text("example", _example(example, request, remark))
        return blocks

    def _write_variables(self, blocks: Blocks, variables: tuple[Entry, ...]) -> None:
        """An empty variable defers to the secret of its name. In Bruno it could hide it."""
        blocks.pairs(
            "vars:pre-request", pairs_of(it for it in variables if it.value or it.name not in self._secrets)
        )

    def _write_scripts(self, blocks: Blocks, item: Folder | Request, extracting: str = "") -> None:
        """A test script is a post-response one, since only that runs before the asserts."""
        remark = self._remark_for(item)
        afterwards = "\n\n".join(filter(None, (extracting, item.test_script)))
        blocks.text("script:pre-request", scripts.with_shim(item.pre_request_script))
        blocks.text("script:post-response", scripts.with_shim(afterwards))
        scripts.remark_on(f"{item.pre_request_script}\n{item.test_script}", remark)

        for key, value in item.settings.as_written().items():
            if key not in _CARRIED_SETTINGS and (key, value) != ("keepMethodOnRedirect", False):
                remark(f"The setting {key} was left out of")
        if _BUILT_NAME.search(exact_json.dumps(item.as_written())):
            remark("Bruno cannot build a variable's name from another variable, as is done in")


def _with_auth(step: Step, inherited: tuple[Entry, ...], remark: Remark) -> tuple[Request, auth.BrunoAuth]:
    """The request's own auth, unless inheriting would give Bruno another than Sendoff has."""
    request, source = step.request, step.auth_source
    if source is None:
        return request, auth.INHERIT

    applies = auth.auth_for_bruno(source.auth, remark if source is request else lambda _: None)
    if applies.values.get("placement") == "queryparams":
        # Bruno's command line drops such a key when the URL starts with a variable.
        key = Entry(name=applies.values["key"], value=applies.values["value"])
        return request.replace(params=(*request.params, key)), auth.NONE
    if applies.header == "Cookie":
        return request.replace(
            headers=(*request.headers, Entry(name="Cookie", value=applies.values["value"]))
        ), auth.NONE
    if applies.header and header_value((*request.headers, *inherited), applies.header) is not None:
        return request, auth.NONE  # a typed header wins in Sendoff, and would lose in Bruno
    # Bruno looks past a folder that has no auth.
    return request, applies if source is request or applies is auth.NONE else auth.INHERIT


def _settings(settings: HttpSettings) -> dict[str, str]:
    chosen = {key: exact_json.text_of(value) for key, value in settings.as_written().items()}
    return {"encodeUrl": "false"} | {key: chosen[key] for key in _CARRIED_SETTINGS[:3] if key in chosen}


def _example(example: Example, own: Request, remark: Remark) -> str:
    whole, request, response = (Blocks(remark, is_nested=True) for _ in range(3))
    sent = example.request or own
    message = Message(sent, lambda _: None)
    line = {"url": message.url, "method": sent.method, "mode": message.mode}
    request.add("\n".join(request.line(Pair(*pair)) for pair in line.items()))
    message.write_parameters(request)
    message.write_body(request)

    content_type = header_value(example.headers, "Content-Type") or ""
    kind = next((kind for kind in ("json", "html", "xml") if kind in content_type), "text")
    response.pairs("headers", (Pair(header.name, header.value) for header in example.headers))
    response.values("status", {"code": str(example.status or ""), "text": example.status_text})
    response.text("body", f"type: {kind}\ncontent: {response.long_value(example.body)}")

    whole.add(whole.line(Pair("name", on_one_line(example.name) or "Example")))
    whole.text("request", str(request))
    whole.text("response", str(response))
    return str(whole)
