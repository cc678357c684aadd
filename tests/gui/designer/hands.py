"""A person's hands on the designer."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget, QMenu, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.designer.canvas import Canvas
from sendoff.gui.designer.diagram import Handle, Port
from sendoff.gui.designer.page import DesignerPage
from sendoff.model.refs import Ref
from tests.gui.person import Person

LEFT = Qt.MouseButton.LeftButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def go_to(person: Person, path: str, step: str | None = None) -> None:
    person.wait_for(lambda: person.all_named("Collections"))
    person.window.findChild(Backend).go_to(Ref(kind="test", path=path, step=step))


class Hands:
    def __init__(self, person: Person, path: str) -> None:
        self.person = person
        self.go_to(path)
        self.page: DesignerPage = person.wait_for(lambda: person.visible(DesignerPage))[0]
        self.canvas: Canvas = self.page.findChild(Canvas)
        person.focus_window()
        QApplication.processEvents()

    def go_to(self, path: str, step: str | None = None) -> None:
        go_to(self.person, path, step)

    @property
    def links(self) -> set[str]:
        """Such as `a > b`, or `a ~ b` where it is only implied."""
        return {
            f"{link.port.key}{'' if link.port.when is None else f':{link.port.when}'}"
            f" {'>' if link.is_named else '~'} {link.target}"
            for link in self.canvas.diagram.links.values()
        }

    @property
    def standings(self) -> dict[str, str]:
        cards = {key: self.canvas.scene.card(key) for key in self.canvas.diagram.cards}
        return {key: card.standing.word for key, card in cards.items() if card.standing}

    def sees_standings(self, **expected: str) -> None:
        self.person.wait_for(lambda: self.standings == expected)

    def sees_step(self, key: str) -> None:
        self.person.wait_for(lambda: key in self.canvas.diagram.cards)
        QApplication.processEvents()

    def at(self, x: float, y: float) -> QPoint:
        return self.canvas.camera.to_canvas(QPointF(x, y))

    def card(self, key: str) -> QPoint:
        return self.canvas.camera.to_canvas(self.canvas.diagram.cards[key].center())

    def port(self, key: str, when: bool | None = None) -> QPoint:
        return self.canvas.camera.to_canvas(self.canvas.diagram.point_of(Port(key, when)))

    def link(self, source: str, target: str) -> QPoint:
        path = self.canvas.diagram.links[Handle("link", target, source)].path
        return self.canvas.camera.to_canvas(path.pointAtPercent(0.5))

    def click(self, point: QPoint, modifier: Qt.KeyboardModifier = PLAIN) -> None:
        self.canvas.setFocus()
        QTest.mouseClick(self.canvas, LEFT, modifier, point)
        QApplication.processEvents()

    def select(self, first: str, *others: str) -> None:
        self.click(self.card(first))
        for key in others:
            self.click(self.card(key), SHIFT)

    def press(self, keys: str) -> None:
        self.canvas.setFocus()
        self.person.press(keys)
        QApplication.processEvents()

    def lift(
        self, source: QWidget, start: QPoint, end: QPoint, modifier: Qt.KeyboardModifier = PLAIN
    ) -> QPoint:
        """`end` is on the canvas. Gives it as `source` sees it."""
        end = source.mapFromGlobal(self.canvas.mapToGlobal(end))
        QTest.mousePress(source, LEFT, modifier, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(source, point)
        return end

    def drag(
        self, start: QPoint, end: QPoint, source: QWidget | None = None, modifier: Qt.KeyboardModifier = PLAIN
    ) -> None:
        source = source or self.canvas
        QTest.mouseRelease(source, LEFT, modifier, self.lift(source, start, end, modifier))
        QApplication.processEvents()

    def in_tree(self, name: str) -> tuple[QPoint, QWidget]:
        item = self.person.wait_for(lambda: self.person.tree_rows().get(name))
        return item.treeWidget().visualItemRect(item).center(), item.treeWidget().viewport()

    def drag_from_tree(self, name: str, end: QPoint) -> None:
        start, tree = self.in_tree(name)
        self.drag(start, end, tree)

    def in_palette(self, title: str) -> tuple[QPoint, QWidget]:
        offers = self.person.find("Steps to add")
        assert isinstance(offers, QListWidget)
        (item,) = offers.findItems(title, Qt.MatchFlag.MatchExactly)
        offers.scrollToItem(item)
        return offers.visualItemRect(item).center(), offers.viewport()

    def drag_from_palette(self, title: str, end: QPoint) -> None:
        self.person.click("Add a step")
        start, offers = self.in_palette(title)
        self.drag(start, end, offers)

    def pick_from_palette(self, title: str) -> None:
        point, offers = self.in_palette(title)
        QTest.mouseClick(offers, LEFT, PLAIN, point)

    def open_menu(self, point: QPoint) -> QMenu:
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, self.canvas.mapToGlobal(point))
        QApplication.sendEvent(self.canvas, event)
        return self.person.wait_for(QApplication.activePopupWidget)

    def pick(self, point: QPoint, title: str) -> None:
        menu = self.open_menu(point)
        (action,) = (action for action in menu.actions() if action.text() == title)
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.person.focus_window()

    def open_part(self, title: str) -> None:
        self.person.open_tab("Parts of the step", title)

    def open_view(self, title: str) -> None:
        self.person.open_tab("Views of the file", title)

    def save(self) -> None:
        assert self.page.caption.is_unsaved
        self.person.press("Ctrl+S")
        self.person.wait_for(lambda: not self.page.caption.is_unsaved)

    def wait_for_the_end(self) -> None:
        self.person.wait_for(lambda: self.standings and not self.person.all_named("Stop"))
