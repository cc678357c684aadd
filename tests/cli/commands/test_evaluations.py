"""`sendoff eval`, as CI uses it."""

import json
import shutil
from xml.etree import ElementTree

from tests.support.api import Reply
from tests.support.evaluations import CAPITALS, write_capitals
from tests.support.process import sendoff


def _endings(junit):
    return {key: ElementTree.parse(junit).getroot().get(key) for key in ("failures", "errors", "skipped")}


def test_a_machine_with_no_history_is_gated_by_the_file_of_an_earlier_run(project, api, tmp_path):
    known = CAPITALS | {"Peru": "Cusco"}
    api.on("/", lambda seen: Reply(known[seen.target.partition("=")[2]]))
    project.write({"collections/atlas/ask.yaml": {"name": "Ask", "url": api.url + "/?of={{country}}"}})
    write_capitals(project, prompts=None, request="Ask")
    baseline, later, junit, here = (
        tmp_path / "a.json",
        tmp_path / "b.json",
        tmp_path / "junit.xml",
        project.root,
    )

    first = sendoff("eval", "run", "Capitals", "-w", here, "--save", baseline, "--junit", junit)
    assert first.code == 1, first.err
    assert "0.67 (heuristic)" in first.out
    assert "Ask / Peru" in first.err
    (failed,) = ElementTree.parse(junit).iter("failure")
    assert "(heuristic)" in failed.get("message")
    assert "Cusco" not in baseline.read_text()

    shutil.rmtree(here / ".sendoff")
    held = ("eval", "run", "Capitals", "-w", here, "--baseline", baseline, "--junit", junit)
    unchanged = sendoff(*held, "--json")
    assert _endings(junit) == {"failures": "0", "errors": "0", "skipped": "1"}
    assert (unchanged.code, unchanged.data["failed"], unchanged.data["verdict"]) == (0, 1, "CLEAN")

    known["Kenya"] = "Mombasa"
    worse = sendoff(*held, "--save", baseline)
    assert _endings(junit) == {"failures": "1", "errors": "0", "skipped": "1"}
    assert (worse.code, "does not replace it" in worse.err) == (1, True)
    assert sendoff("eval", "export", "last", later, "-w", here).code == 0
    compared = sendoff("eval", "compare", later, "--baseline", baseline)
    assert (compared.code, "Kenya" in compared.out) == (1, True)
    assert sendoff("eval", "review", "1", "bad", "--note", "Curt", "-w", here).code == 0
    assert "rated bad by a person" in sendoff("eval", "matrix", "-w", here).out

    baseline.write_text(json.dumps(json.loads(baseline.read_text()) | {"cells": []}))
    assert sendoff("eval", "compare", "--baseline", baseline, "-w", here).code == 3
    known.update(CAPITALS)
    assert sendoff(*held).code == 3
    assert _endings(junit) == {"failures": "0", "errors": "1", "skipped": "0"}
    baseline.write_text("{}")
    sent = len(api.received)
    assert sendoff("eval", "run", "Capitals", "-w", here, "--baseline", baseline).code == 2
    assert len(api.received) == sent
