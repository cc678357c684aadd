from pathlib import Path

from tests.support.process import sendoff


def test_a_file_is_shown_without_a_workspace():
    Path("users.csv").write_text("id;name\n007;[bold]Ann\n8;Bo\n")

    done = sendoff("dataset", "show", "users.csv", "-n", 1)

    assert (done.code, done.out.split()) == (0, ["id", "name", "007", "[bold]Ann"])
    assert "1 of 2 rows" in done.err


def test_a_listed_path_can_be_shown_from_any_folder(project):
    project.write({"datasets/a.jsonl": '{"city": "Lyon"}'})

    assert "datasets/a.jsonl" in sendoff("dataset", "list", "-w", project.root).out
    assert "Lyon" in sendoff("dataset", "show", "datasets/a.jsonl", "-w", project.root).out
