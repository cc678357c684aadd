from tests.support.models import ModelServer, Refuses
from tests.support.process import sendoff


def test_a_model_is_set_up_asked_counted_and_removed(project, home):
    assert "sendoff model add" in sendoff("model", "ask", "Hello").err

    with ModelServer() as server:
        sendoff("model", "add", "Mine", "org/tiny", "--url", f"{server.url}/v1/")
        listed = sendoff("model", "key", "mine", stdin="key-of-the-provider\n")
        sendoff("model", "set", "--price", "org/tiny", 1000, 2000, "--daily-cost", 2)
        server.will(Refuses(429, headers={"Retry-After": "0"}), "Red \x1b[2J and blue")
        asked = sendoff("model", "ask", "-", "--var", "n=two", "-w", project.root, stdin="Name {{n}} colours")

    assert "Default model: mine/org/tiny" in listed.out
    assert "key-of-the-provider" not in listed.out + (home / "settings.yaml").read_text()
    assert (server.heard[1].key, server.heard[1].prompt) == ("key-of-the-provider", "Name two colours")
    assert asked.out == "Red \\x1b[2J and blue\n"
    assert "Tokens out: 7  ·  Cost: $0.0250" in asked.err

    usage = sendoff("model", "usage", "-w", project.root).out
    assert "18 of 5,000,000 tokens, and $0.0250 of $2.00" in usage
    assert ["prompt", "2", "1", "11", "7", "$0.0250"] in [line.split()[:6] for line in usage.splitlines()]
    assert sendoff("model", "remove", "mine", "--json").data["model"] == ""
