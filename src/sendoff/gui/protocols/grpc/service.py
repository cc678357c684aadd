"""The Service section: where its methods are defined, how it is reached, and when a stream is left."""

from sendoff.gui import tasks
from sendoff.gui.dialogs import choose_file
from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.protocols.listening import ListeningFields
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import Button, text_field
from sendoff.gui.widgets.layouts import column, form, frame, labelled, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.wording import comma_separated

_TLS = {"auto": "For grpcs://, https:// or port 443", "on": "Always", "off": "Only for grpcs:// or https://"}


class ServiceSection(CallSection[GrpcCall]):
    def __init__(self, face: Face[GrpcCall]) -> None:
        super().__init__(face)
        self._protos = text_field("Proto files", "protos/shop.proto, protos/users.proto")
        self._roots = text_field("Import paths", "Only if imports are not found above those files")
        self._tls = Choice("TLS", (Alternative(*pair) for pair in _TLS.items()))
        add = Button("Add a file…")
        files = column(
            labelled("Proto files", frame(row(self._protos, add, spacing=8, grows=self._protos))),
            note("Paths in the workspace. Without any, the server is asked by reflection."),
            spacing=6,
        )
        fields = (files, labelled("Import paths", self._roots), labelled("TLS", self._tls))
        self.setLayout(column(form(*fields, ListeningFields(face))))

        self._protos.textEdited.connect(lambda text: self.draft.edit(protos=comma_separated(text)))
        self._roots.textEdited.connect(lambda text: self.draft.edit(import_paths=comma_separated(text)))
        self._tls.chosen.connect(lambda key: self.draft.edit(tls=None if key == "auto" else key == "on"))
        add.clicked.connect(lambda: tasks.start(self, self._add_file(), lambda _: None))

    def show_draft(self) -> None:
        self._protos.setText(", ".join(self.call.protos))
        self._roots.setText(", ".join(self.call.import_paths))
        self._tls.select({None: "auto", True: "on", False: "off"}[self.call.tls])

    async def _add_file(self) -> None:
        root = self.face.backend.root
        file = await choose_file(self, "Add a proto file", root, "Protocol Buffers (*.proto)")
        path = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
        self.draft.edit(protos=tuple(dict.fromkeys((*self.call.protos, path))))
        self.show_draft()
