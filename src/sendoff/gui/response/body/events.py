"""A body of server-sent events, as a log of messages."""

from collections.abc import Iterator

from sendoff.gui.response.messages import MessageLogView
from sendoff.gui.widgets.chores import Chore
from sendoff.model.content import Content
from sendoff.model.event_stream import EventParser, ServerEvent
from sendoff.model.messages import Message, MessageLog
from sendoff.model.settings import Limits


class EventsView(MessageLogView):
    def __init__(self) -> None:
        super().__init__("Event")
        self._events = MessageLog(Limits())
        self._reading = Chore(self)
        self.follow(self._events)

    def read(self, content: Content) -> None:
        """A stream that has ended, as history has it."""

        def steps() -> Iterator[None]:
            parser = EventParser()
            for text in content.texts():
                self.add(parser.feed(text))
                yield
            self.show_messages(self._events.kept())

        self.hide_times()
        self._reading.start(steps())

    def add(self, events: list[ServerEvent]) -> None:
        for name, event_id, data, arrived_at, _ in events:
            details = {"id": event_id} if event_id else {}
            self._events.add(
                Message(direction="received", topic=name, data=data, details=details, time=arrived_at or 0)
            )
