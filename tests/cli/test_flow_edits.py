from tests.support.process import sendoff
from tests.support.project import Project


def test_a_flow_is_saved_edited_and_shown_from_the_terminal(project: Project) -> None:
    project.write({"collections/shop/ping.yaml": "name: Ping\nurl: https://shop.example/ping\n"})

    def flow(*arguments: str) -> str:
        return sendoff("flow", *arguments, "-w", str(project.root)).out

    assert "Saved 1 test in tests/ping.yaml" in flow("save", "request:Ping")
    assert "Added pause, log" in flow("add", "ping", "--step", "{id: pause, ms: 5}", "--step", "message: hi")
    assert "log waits for ping" in flow("connect", "ping", "ping", "log")
    assert "Removed pause" in flow("remove", "ping", "pause", "--yes")
    assert flow("graph", "ping").splitlines()[-1].split() == ["2", "log", "hi", "ping"]
