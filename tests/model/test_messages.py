from sendoff.model.messages import Message, MessageLog
from sendoff.model.settings import Limits


def filled(limits: Limits, texts: list[str]) -> MessageLog:
    log = MessageLog(limits)
    for text in texts:
        log.add(Message(direction="received", data=text))
    return log


def test_a_flood_leaves_the_first_and_the_latest_and_a_count_of_the_rest():
    log = filled(Limits(logged_messages=4), [str(number) for number in range(1000)])

    assert [it.data for it in log.kept()] == ["0", "1", "996 more messages were not kept.", "998", "999"]
    assert log.received == 1000


def test_large_messages_are_bounded_by_their_size_but_the_latest_is_always_there():
    log = filled(Limits(logged_message_bytes=100), [letter * 80 for letter in "abcde"])

    assert [it.data[0] for it in log.kept() if it.direction == "received"] == ["a", "e"]
