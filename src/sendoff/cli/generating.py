"""Generated files and planned chains in the terminal."""

from shlex import join

from sendoff.cli.display import say, show_table
from sendoff.model.wording import counted
from sendoff.operations.areas.generating import Chain
from sendoff.operations.areas.generating_data import GeneratedDataset
from sendoff.operations.generating import Generated

_STYLES = {"new": "green", "unchanged": "dim", "kept": "yellow", "replaced": "yellow"}


def show_generated(generated: Generated) -> None:
    rows = ((it.path, (it.change, _STYLES[it.change]), it.summary) for it in generated.files)
    show_table(("File", "Change", "Holds"), rows)
    if isinstance(generated, GeneratedDataset):
        say(f"Columns: {', '.join(generated.columns)}")
    if generated.variables:
        say()
        show_table(("Variable", "Is", "About"), ((it.name, it.state, it.about) for it in generated.variables))

    say()
    for note in generated.notes:
        say(("Note: ", "yellow"), note)
    if kept := sum(it.change == "kept" for it in generated.files):
        say(f"Kept {counted(kept, 'file')} with other content, which --overwrite would replace.")
    if not generated.is_written:
        say("Nothing was written.")
    elif generated.files[-1].ref.kind == "test":
        _show_next_steps(generated)


def _show_next_steps(generated: Generated) -> None:
    under = ["-e", generated.environment] if generated.environment else []
    if any(it.has_value is False for it in generated.variables):
        say(f'Fill in the empty variables of the environment "{generated.environment}".')
    for secret in (it for it in generated.variables if it.is_secret):
        say("Unless it is saved:  ", (join(["sendoff", "secret", "set", secret.name, *under]), "bold"))
    say("To run:  ", (join(["sendoff", "test", generated.files[-1].path, *under]), "bold"))


def show_chain(chain: Chain) -> None:
    for number, call in enumerate(chain.prerequisites, start=1):
        say((f"{number}. {call.endpoint}", "bold"), (f"  gives {', '.join(call.gives)}", "dim"))
        for reason in call.reasons:
            say(f"   {reason}")
    if not chain.prerequisites:
        say(f"{chain.endpoint} needs no other call first.")
    for value in chain.unresolved:
        say((f"Set {value.variable}: ", "yellow"), value.reason)
    say()
    say("`sendoff api generate-flows` with the same --endpoint saves it as a flow.")
