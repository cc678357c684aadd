from tests.support.process import Done, sendoff
from tests.support.project import Project


def run(project: Project, *arguments: str, stdin: str = "") -> Done:
    return sendoff(*arguments, "-w", project.root, stdin=stdin)


def test_environments_are_copied_arranged_and_compared(project: Project):
    project.write({"environments/dev.yaml": "name: Dev\nproduction: true\nvariables: {region: eu}\n"})

    run(project, "env", "duplicate", "Dev", "QA")
    project.write({"environments/dev.yaml": "name: Dev\nproduction: true\nsecrets: [signer]\n"})
    run(project, "env", "rename", "QA", "Trial")

    assert run(project, "env", "reorder", "Trial").out == "The order is: Trial, Dev.\n"
    assert [line.split() for line in run(project, "env", "matrix").out.splitlines()[1:]] == [
        ["region", "set", "missing"],
        ["signer", "missing", "empty", "(secret)"],
    ]
    assert run(project, "env", "compare", "Dev", "Trial").out.endswith("2 different, 0 alike.\n")
    assert run(project, "env", "production", "Trial", "off").code == 2
    assert run(project, "env", "production", "Trial", "off", "--yes").out == "Trial is not production.\n"


def test_cookies_are_set_listed_and_deleted(project: Project):
    kept = run(project, "cookie", "set", "shop.example", "id", "--secure", stdin="piped-in\n")
    run(project, "cookie", "set", "localhost", "theme", stdin="dark")

    assert kept.out.splitlines()[1].split() == ["shop.example", "id", "***", "/", "never", "Secure"]
    assert run(project, "cookie", "delete", "localhost", "theme").out == "Deleted 1 cookie.\n"
    assert [it["value"] for it in run(project, "cookie", "list", "--values", "--json").data["cookies"]] == [
        "piped-in"
    ]
    assert run(project, "cookie", "clear").out == "Deleted 1 cookie.\n"
