from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.person import OpenRequest
from tests.gui.response.reading import cell_place, rows_of
from tests.support.streams import event_source


def test_events_are_shown_as_they_come_and_checked_once_the_stream_is_ended(open_request: OpenRequest):
    with event_source('event: price\ndata: {"total":1.10}\n\n') as source:
        person = open_request(f"url: {source.url}\nassertions: [{{type: contains, expected: sold out}}]")
        person.click("Send")
        person.sees("Streaming")
        person.sees("1 event")

        source.send(": keep-alive\n\nid: 7\ndata: sold out\ndata: today\n\n")
        person.sees("2 events")
        events = person.find("Events received")
        assert [row[1:] for row in rows_of(events)] == [
            ["price", "", '{"total":1.10}'],
            ["message", "7", "sold out ⏎ today"],
        ]
        QTest.mouseClick(events.viewport(), Qt.MouseButton.LeftButton, pos=cell_place(events, 0, 1))
        person.sees('{\n  "total": 1.10\n}')

        person.press("Esc")
        person.sees("1 check passed")
        person.wait_for(source.was_left.is_set)

    person.click("Search the body")
    person.type("Find events", "SOLD")
    assert [row[2] for row in rows_of(person.find("Events received"))] == ["7"]
    person.click("Raw")
    person.sees(": keep-alive")


def test_a_flood_lists_its_latest_events_and_history_has_them_too(open_request: OpenRequest):
    with event_source("".join(f"data: {number}\n\n" for number in range(12_000))) as source:
        person = open_request(f"url: {source.url}")
        person.click("Send")
        person.sees("12,000 events, of which the last 10,000 are listed")
        source.end()
        person.find("Send")
    model = person.find("Events received").model()
    assert [model.index(row, 3).data() for row in (0, 9999)] == ["2000", "11999"]

    person.click("Close tab")
    person.click_in_tree("ping")
    person.click("Show the last response")
    person.sees("12,000 events")


def test_closing_the_tab_ends_its_stream(open_request: OpenRequest):
    with event_source("data: hello\n\n") as source:
        person = open_request(f"url: {source.url}")
        person.click("Send")
        person.sees("1 event")

        person.click("Close tab")

        person.wait_for(source.was_left.is_set)
