import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.process import sendoff
from tests.support.project import Project


@pytest.fixture
def shop(project: Project) -> Project:
    project.write(
        {
            "collections/shop/_collection.yaml": "\ufeffname: Shop\r\n",
            "collections/odd/_collection.yaml": "name: Sale $(date), it's *",
            "collections/lines/_collection.yaml": 'name: "Split\\nplain,injected"',
            "collections/broken/_collection.yaml": "name: [",
            "collections/plain/health.yaml": "url: x",
            "environments/staging.YML": "name: Staging",
            "tests/orders/refund.yaml": "url: x",
        }
    )
    return project


def offered(line: str) -> list[str]:
    """As fish asks, which quotes for itself."""
    asking = {"COMP_WORDS": f"sendoff {line}", "COMP_CWORD": line.rpartition(" ")[2]}
    done = sendoff(_SENDOFF_COMPLETE="fish_complete", **asking)
    assert (done.code, done.err) == (0, "")
    return [item.partition("\t")[0].removeprefix("plain,") for item in done.out.splitlines()]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("run-collection ", ["Sale $(date), it's *", "Shop", "broken", "plain"]),
        ("run-collection ./", ["file,./"]),
        ("send -e st", ["Staging"]),
        ("send --environment=st", ["--environment=Staging"]),
        ("test ord", ["orders/refund.yaml"]),
        ("run-collection Shop --reporter-ju", ["--reporter-junit-export"]),
        ("export Shop -f b", ["bruno"]),
        ("call send_req", ["send_request"]),
    ],
)
def test_names_are_offered_and_the_workspace_is_left_alone(shop: Project, typed: str, expected: list[str]):
    before = sorted(shop.root.rglob("*"))

    assert offered(f"-w '{shop.root}' {typed}") == expected
    assert sorted(shop.root.rglob("*")) == before


def test_a_workspace_that_is_not_there_offers_only_files():
    assert offered("run-collection -w nowhere S") == ["file,S"]


def _with_sendoff_on_the_path() -> dict[str, str]:
    return os.environ | {"PATH": os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))}


def test_bash_gets_a_name_as_one_word_that_runs_nothing(shop: Project):
    needs(shutil.which("bash") and sys.platform == "linux", "bash 4.4 or later")
    script = """
        eval "$(sendoff completion bash)"
        COMP_WORDS=(sendoff search --collection = Sa) COMP_CWORD=4
        _sendoff_completion sendoff
        eval "printf '[%s]' ${COMPREPLY[*]}"
    """

    printed = subprocess.check_output(["bash", "-c", script], cwd=shop.root, env=_with_sendoff_on_the_path())

    assert printed == b"[Sale $(date), it's *]"


def test_zsh_completes_every_time_from_the_file_that_a_package_has(shop: Project, tmp_path: Path):
    needs(shutil.which("zsh"), "zsh")
    shop.write({"environments/stable.yaml": "name: stable", "my rows.csv": "sku"})
    (tmp_path / "_sendoff").write_text(sendoff("completion", "zsh").out)
    (tmp_path / ".zshrc").write_text(
        "fpath+=($ZDOTDIR); autoload -U compinit; compinit -u -D\n"
        "keep() { print -r -- $BUFFER >> $ZDOTDIR/lines; BUFFER= }; zle -N keep; bindkey '^G' keep\n"
    )
    typing = """
        zmodload zsh/zpty
        zpty shell zsh --no-globalrcs --interactive
        zpty -r shell shown $'*\\e[[]?2004h*'  # it has begun to read a line
        for line; do zpty -w -n shell "sendoff $line"$'\\t\\a'; done
        zpty -w shell exit
        zpty -r shell
    """
    lines = {
        "run-collection sa": r"run-collection Sale\ \$\(date\),\ it\'s\ \* ",
        "test --iteration-data=my": r"test --iteration-data=my\ rows.csv ",
        "send -e st": "send -e sta",
    }

    environment = _with_sendoff_on_the_path() | {"ZDOTDIR": str(tmp_path), "TERM": "xterm"}
    subprocess.run(["zsh", "-fc", typing, "zsh", *lines], cwd=shop.root, env=environment, timeout=60)

    assert (tmp_path / "lines").read_text().splitlines() == [f"sendoff {line}" for line in lines.values()]
