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
        person.sees("1 message")

        source.send(": keep-alive\n\nid: 7\ndata: sold out\ndata: today\n\n")
        person.sees("2 messages")
        events = person.find("Messages")
        assert [row[2:] for row in rows_of(events)] == [
            ["price", '{"total":1.10}'],
            ["message", "sold out ⏎ today"],
        ]
        QTest.mouseClick(events.viewport(), Qt.MouseButton.LeftButton, pos=cell_place(events, 0, 1))
        person.sees('{\n  "total": 1.10\n}')

        person.press("Esc")
        person.sees("1 check passed")
        person.wait_for(source.was_left.is_set)

    person.click("Search the body")
    person.type("Find messages", "SOLD")
    assert [row[2] for row in rows_of(person.find("Messages"))] == ["message"]
    person.click("Raw")
    person.sees(": keep-alive")


def test_a_flood_lists_its_first_and_latest_events_and_history_has_them_too(open_request: OpenRequest):
    with event_source("".join(f"data: {number}\n\n" for number in range(12_000))) as source:
        person = open_request(f"url: {source.url}")
        person.click("Send")
        person.sees("12,000 messages")
        source.end()
        person.find("Send")
    model = person.find("Messages").model()
    assert [model.index(row, 3).data() for row in (0, 2500, 5000)] == [
        "0",
        "7,000 more messages were not kept.",
        "11999",
    ]

    person.click("Close tab")
    person.click_in_tree("ping")
    person.click("Show the last response")
    person.sees("12,000 messages")


def test_closing_the_tab_ends_its_stream(open_request: OpenRequest):
    with event_source("data: hello\n\n") as source:
        person = open_request(f"url: {source.url}")
        person.click("Send")
        person.sees("1 message")

        person.click("Close tab")

        person.wait_for(source.was_left.is_set)
