"""The dialog that shows a CI pipeline as it is chosen, and writes it."""

from PySide6.QtWidgets import QApplication, QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import ElidedLabel, Tick, text_field
from sendoff.gui.widgets.layouts import Switch, column, frame, labelled, row, ticked
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.errors import Problem
from sendoff.model.pipelines import SYSTEM_TITLES
from sendoff.operations.areas.pipelines import CiConfig, Pipeline, WritePipeline, ci_config, write_pipeline

_WIDTH, _PREVIEW_HEIGHT, _NOTES_WIDTH = 900, 320, 360
_COPY = Option("Copy")
_USUAL = "\0"
_SHARDS = (1, 2, 3, 4, 6, 8)


async def show(window: QWidget, backend: Backend, path: str) -> None:
    await show_for(window, backend, CiConfig(tests=(path,) if path else ()))


async def show_for(window: QWidget, backend: Backend, subject: CiConfig) -> None:
    """`subject` says what to run: test files, a collection or a past run."""
    fields = _PipelineForm(backend, subject)

    async def carry_out(chosen: Option) -> None:
        if chosen == _COPY:
            pipeline = await backend.run(ci_config, fields.arguments())
            QApplication.clipboard().setText(pipeline.content)
            backend.remark(f"Copied. Save it as {pipeline.path}.")
        else:
            written = await backend.run(write_pipeline, WritePipeline(**dict(fields.arguments())))
            backend.remark(f"Wrote {written.path}. Commit it to start the pipeline.")

    message = "A pipeline that makes this run on every push, and publishes the results as JUnit."
    await until_done(
        window, "Run in CI", message, [_COPY, Option("Write the file", "primary")], fields, carry_out
    )


class _PipelineForm(QWidget):
    def __init__(self, backend: Backend, subject: CiConfig) -> None:
        super().__init__()
        self._backend, self._subject = backend, subject
        self._system = Choice("CI system", (Alternative(key, title) for key, title in SYSTEM_TITLES.items()))
        environments = (Alternative(it.id, it.name) for it in backend.environments)
        self._environment = Choice(
            "Pipeline's environment",
            [Alternative(_USUAL, "As it runs here"), *environments, Alternative("", "None")],
        )
        self._shards = Choice("Shards", (Alternative(str(count), str(count)) for count in _SHARDS))
        self._install = text_field("What pip installs", "A wheel in vendor/")
        self._production = Tick("Let it change data in production")

        self._file = ElidedLabel(tone="muted", role="caption")
        self._preview, self._notes = TextViewer("Pipeline"), Sheet("What it needs")
        self._notes.setFixedWidth(_NOTES_WIDTH)
        self._problem = Placeholder()
        preview = frame(column(self._preview, margins=4), "card")
        notes = frame(column(self._notes, margins=4), "card")
        self._made = frame(column(self._file, row(preview, notes, spacing=8, grows=preview), spacing=8))
        self._result = Switch(self._made, self._problem)
        self._result.setFixedHeight(_PREVIEW_HEIGHT)

        choices = row(spacing=8)
        for caption, field, share in (
            ("System", self._system, 3),
            ("Environment", self._environment, 3),
            ("Shards", self._shards, 1),
            ("What pip installs", self._install, 4),
        ):
            choices.addWidget(labelled(caption, field), share)
        self.setLayout(column(choices, self._result, ticked(self._production), spacing=12))
        self.setMinimumWidth(_WIDTH)
        self.setFocusProxy(self._system)

        for choice in (self._system, self._environment, self._shards):
            choice.chosen.connect(self._renew)
        self._install.textEdited.connect(self._renew)
        self._production.clicked.connect(self._renew)
        self._renew()

    def arguments(self) -> CiConfig:
        chosen = {
            "provider": self._system.key,
            "environment": None if self._environment.key == _USUAL else self._environment.key,
            "shards": int(self._shards.key),
            "install": self._install.text().strip(),
            "allow_production": self._production.isChecked(),
        }
        return self._subject.model_copy(update=chosen)

    def _renew(self) -> None:
        async def renew() -> None:
            wanted = self.arguments()
            pipeline = await self._backend.run(ci_config, wanted)
            if wanted == self.arguments():
                self._show(pipeline)

        tasks.start(self, renew(), self._report)

    def _report(self, problem: Problem) -> None:
        self._problem.report(problem)
        self._result.show_only(self._problem)

    def _show(self, pipeline: Pipeline) -> None:
        self._file.setText(pipeline.path)
        self._preview.show_text(pipeline.content, "javascript" if pipeline.provider == "jenkins" else "yaml")
        secrets = [Fact("•", it.name, detail=f"for {it.variable}") for it in pipeline.secrets]
        where = (
            Fact("→", f"Create them in {pipeline.create_in}.")
            if secrets
            else Fact("✓", "It needs none.", "good")
        )
        warnings = [Fact("!", warning, "warning") for warning in pipeline.warnings]
        self._notes.show_groups(
            [
                Group("Secrets", [*secrets, where], are_names_marks=True),
                Group("Before it runs", warnings, are_names_marks=True),
            ]
        )
        self._result.show_only(self._made)
