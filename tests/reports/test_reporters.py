"""Each report of one run that has a bit of everything."""

import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from sendoff.operations.areas.past_runs import save_report
from tests.engine.sending import failure, refusing, save_requests
from tests.support.api import Reply

MARKUP = "<img src=x> ]]> ``` | [a](b) \x01"
LATE_SECRET = "first-shown-then-secret"
IS_OK = [{"type": "status", "expected": 200}]


@pytest.fixture
async def report_as(project, api):
    api.on("/odd", Reply(MARKUP, status=500))
    logging = f"console.log(pm.response.text(), '{LATE_SECRET}'); pm.visualizer.set(pm.response.text())"
    with refusing() as nowhere:
        save_requests(
            project,
            {
                "a": {"name": MARKUP, "url": f"{api.url}/odd", "assertions": IS_OK, "testScript": logging},
                "b": {"url": f"http://{nowhere}"},
                "c": {
                    "url": api.url,
                    "testScript": f"pm.environment.set('token', '{LATE_SECRET}');\nmissing()",
                },
                "d": {"url": api.url, "preRequestScript": "pm.execution.skipRequest()"},
                "e": {"url": api.url, "assertions": IS_OK * 2},
            },
        )
        await project.call("run_collection", collection="api", iterations=2)

    async def write(suffix):
        saved = await project.run(save_report, run_id="last", path=f"reports/run{suffix}")
        text = Path(saved.path).read_text(encoding="utf-8")
        assert LATE_SECRET not in text
        return text

    return write


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(dict(attributes))

    def handle_data(self, data):
        self.text += data


async def test_junit_has_a_case_of_its_own_name_for_each_check_error_and_row(report_as):
    root = ElementTree.fromstring(await report_as(".xml"))

    cases = {
        (case.get("classname"), case.get("name")): [end.tag for end in case] for case in root.iter("testcase")
    }
    assert [(name, ends) for (_, name), ends in cases.items()][:6] == [
        ("status is 200 [iteration 1]", ["failure"]),
        ("Request [iteration 1]", ["error"]),
        ("Script [iteration 1]", ["error"]),
        ("Request [iteration 1]", ["skipped"]),
        ("status is 200 [iteration 1]", []),
        ("status is 200 [iteration 1] (2)", []),
    ]
    assert [root.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["12", "2", "4", "2"]
    assert len(cases) == 12
    assert MARKUP.replace("\x01", r"\x01") in root.findtext("testsuite/system-out")


async def test_json_has_our_results_and_newmans_figures(report_as):
    report = json.loads(await report_as(".json"))

    assert (report["verdict"], len(report["results"]), len(report["failures"])) == ("FINDINGS", 10, 6)
    assert report["run"]["stats"]["requests"] == {"total": 8, "pending": 0, "failed": 2}
    assert report["run"]["executions"][0]["response"]["code"] == 500
    assert report["run"]["failures"][0]["source"] == {"name": MARKUP}


async def test_markdown_keeps_text_as_text(report_as):
    page = Page(MarkdownIt("commonmark").enable("table").render(await report_as(".md")))

    assert not page.tags & {"img", "a"}
    assert page.text.count(MARKUP) == 3  # two headings, and a cell of the table


async def test_html_has_charts_and_the_response_as_text_and_loads_nothing(report_as):
    page = Page(await report_as(".html"))

    assert "svg" in page.tags
    assert not page.tags & {"img", "script", "link", "iframe"}
    assert not page.attributes & {"src", "href"}
    assert all(said in page.text for said in (MARKUP, "Content-Length: ", "missing is not defined"))


@pytest.mark.parametrize("arguments", [{"path": "run.pdf"}, {"path": "run.html", "format": "pdf"}])
async def test_an_unknown_format_is_answered_with_the_known_ones(project, arguments):
    assert "html" in (await failure(project.run(save_report, run_id="last", **arguments))).hint
