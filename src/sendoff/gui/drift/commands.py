"""What a person can do on the Drift page, with the questions that go before it."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option, choose_file
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import labelled
from sendoff.model.drift import DriftEvent, Standing
from sendoff.model.wording import counted
from sendoff.operations.areas import drift_deciding as deciding
from sendoff.operations.areas.drift import LearnDrift, Warmup, learn_drift
from sendoff.operations.arguments import parse_arguments


async def choose_archive(parent: QWidget, backend: Backend) -> str:
    return str(await choose_file(parent, "Choose a HAR file", backend.root, "HAR files (*.har *.json)"))


async def learn(parent: QWidget, backend: Backend) -> None:
    file = await choose_archive(parent, backend)
    backend.remark((await backend.run(learn_drift, LearnDrift(files=(file,)))).in_words)


async def accept(parent: QWidget, backend: Backend, event: DriftEvent, files: tuple[str, ...]) -> None:
    because = text_field("Because", "Our client no longer reads it")
    message = f"{event.endpoint}: {event.message}\n\nThis is written to baselines/, and then holds in CI too."
    options = [CANCEL, Option("Accept", "primary")]
    dialog = Dialog(parent, "Accept this finding?", message, options, [labelled("Because", because)])
    because.setFocus()
    await dialog.choice()
    arguments = deciding.AcceptDrift(
        fingerprints=(event.fingerprint,), because=because.text().strip(), files=files
    )
    await backend.run(deciding.accept_drift, arguments)


async def take_back(backend: Backend, event: DriftEvent) -> None:
    await backend.run(deciding.take_back_acceptance, deciding.TakeBack(fingerprints=(event.fingerprint,)))


async def dismiss(backend: Backend, event: DriftEvent) -> None:
    await backend.run(deciding.dismiss_drift, deciding.NamesFindings(fingerprints=(event.fingerprint,)))


async def freeze(backend: Backend, standing: Standing) -> None:
    await _freeze(backend, deciding.FreezeBaselines(upstream=standing.upstream, endpoint=standing.name))


async def freeze_all(parent: QWidget, backend: Backend, warmup: Warmup) -> None:
    message = "They are written to baselines/, where git and CI find them."
    if warmup.warming:
        message += f" That ends the warm-up of {counted(warmup.warming, 'baseline')}."
    await Dialog(parent, "Freeze all baselines?", message, [CANCEL, Option("Freeze", "primary")]).choice()
    await _freeze(backend, deciding.FreezeBaselines())


async def reset(backend: Backend, standing: Standing) -> None:
    arguments = deciding.ResetBaselines(upstream=standing.upstream, endpoint=standing.name)
    await backend.run(deciding.reset_baselines, arguments)


async def set_warmup(parent: QWidget, backend: Backend, warmup: Warmup) -> None:
    samples = text_field("Samples", "50", str(warmup.min_samples))
    hours = text_field("Hours", "48", f"{warmup.min_hours:g}")
    message = "A baseline freezes by itself once it has this many samples, spread over this many hours."
    fields = [labelled("Samples", samples), labelled("Hours", hours)]
    dialog = Dialog(parent, "Warm-up", message, [CANCEL, Option("Save", "primary")], fields)
    dialog.require(samples, hours)
    await dialog.choice()
    typed = {"samples": samples.text().strip(), "hours": hours.text().strip()}
    await backend.run(deciding.set_warmup, parse_arguments(deciding.SetWarmup, typed))


async def _freeze(backend: Backend, arguments: deciding.FreezeBaselines) -> None:
    frozen = await backend.run(deciding.freeze_baselines, arguments)
    backend.remark(f"Wrote {', '.join(frozen.files)}" if frozen.files else "There was nothing to freeze.")
