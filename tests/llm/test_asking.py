import asyncio
import threading
from dataclasses import replace

import pytest

from sendoff.llm.asking import Asker
from sendoff.llm.keys import find_key, save_key
from sendoff.llm.ledger import Ledger
from sendoff.llm.prices import cost_of
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import SendoffError
from sendoff.model.llm.answers import Prompt, Tokens, Tool
from sendoff.model.llm.setup import PRESETS, AiSettings, Provider
from sendoff.safety import network
from tests.support.models import DIALECTS, Garbles, Refuses, Says
from tests.support.project import PERSON

each_dialect = pytest.mark.parametrize("dialect", DIALECTS)


@pytest.fixture
def asker(project, models):
    return Asker(project.dispatcher.session, PERSON, "test")


def to(dialect, **more):
    return Prompt(model=f"{dialect}/small", text="Hello", **more)


async def problem_of(asking):
    with pytest.raises(SendoffError) as raised:
        await asking
    return raised.value.problem


def ledger_of(asker):
    return Ledger(asker.session.home, asker.session.workspace)


@each_dialect
async def test_an_answer_streams_in_with_its_tokens(asker, models, dialect, monkeypatch):
    monkeypatch.setenv(f"SENDOFF_MODEL_KEY_{dialect.upper()}", "key-of-the-provider")
    models.will(Says("Grüße aus Köln", pause=(first_word := threading.Event())))
    words = []
    asker.on_text = lambda word: (words.append(word), first_word.set())

    answer = await asker.ask(to(dialect, system="Be brief.", temperature=0.5, max_tokens=20))

    assert words == ["Grüße", " aus", " Köln"]
    assert (answer.text, answer.finish_reason, answer.cost) == ("Grüße aus Köln", "stop", 0)
    assert answer.tokens == Tokens(input=11, output=7, total=18)
    assert 0 < answer.first_token_ms <= answer.duration_ms
    [heard] = models.heard
    assert (heard.dialect, heard.model, heard.key) == (dialect, "small", "key-of-the-provider")
    assert (heard.system, heard.prompt) == ("Be brief.", "Hello")
    assert (b"0.5" in heard.seen.body) != ("takes no temperature" in str(answer.warnings))
    assert b"20" in heard.seen.body


@each_dialect
async def test_a_draft_is_what_is_sent(asker, models, dialect):
    prompt = to(dialect, system="Be brief.", response_format={"type": "object", "required": ["a"]})
    draft = await asker.draft(prompt)
    assert not models.heard

    await asker.ask(prompt)

    assert '"required"' in draft.system
    assert (models.heard[0].system, models.heard[0].prompt) == (draft.system, draft.text)


@each_dialect
async def test_a_call_of_a_tool_is_reported(asker, models, dialect):
    models.will(Says(calls=[("weather", {"city": "Oslo"})]))
    tool = Tool(name="weather", parameters={"type": "object", "properties": {"city": {"type": "string"}}})

    answer = await asker.ask(to(dialect, tools=(tool,)))

    assert [(it.name, it.arguments) for it in answer.tool_calls] == [("weather", {"city": "Oslo"})]
    assert b'"city"' in models.heard[0].seen.body


@each_dialect
async def test_a_429_is_tried_again_as_often_as_was_asked(asker, models, dialect):
    busy = Refuses(429, "Slow down", {"Retry-After": "0"})
    models.will(busy, "Fine", busy, busy, busy, "Too late")

    answer = await asker.ask(to(dialect))
    problem = await problem_of(asker.ask(to(dialect)))

    assert answer.text == "Fine"
    assert answer.warnings == [f"{dialect} was busy, and was asked again 1 time."]
    assert (problem.code, len(models.heard)) == ("model_busy", 5)
    assert "429: Slow down" in problem.message


@each_dialect
@pytest.mark.parametrize(
    ("response", "codes"),
    [
        (Says("Half an", cut="reset"), {"connection_lost"}),
        (Says("Half an", cut="quietly"), {"model_cut_short"}),
        (Says(" "), {"model_said_nothing"}),
        (Garbles("data: {not json\n\n"), {"model_unreadable", "model_cut_short"}),
        (Garbles("<html>Welcome</html>", "text/html"), {"model_unreadable", "model_cut_short"}),
        (Refuses(404), {"model_not_found"}),
        (Refuses(400, "Too long"), {"prompt_refused"}),
        (Refuses(307, headers={"Location": "/elsewhere"}), {"model_unreadable"}),
    ],
)
async def test_what_is_no_whole_answer_is_an_error(asker, models, dialect, response, codes):
    models.will(response)

    problem = await problem_of(asker.ask(to(dialect)))

    assert problem.code in codes
    assert [call.outcome for call in ledger_of(asker).latest(1, 9)] == [problem.code]


@each_dialect
async def test_a_refused_key_is_not_repeated(asker, models, dialect, monkeypatch):
    monkeypatch.setenv(f"SENDOFF_MODEL_KEY_{dialect.upper()}", "key-of-the-provider")
    at_the_cut = "x" * 285 + " key-of-the-provider"
    models.will(Refuses(401, "Incorrect key: key-of***ider"), Refuses(400, at_the_cut))

    problems = [await problem_of(asker.ask(to(dialect))) for _ in range(2)]

    assert [it.code for it in problems] == ["model_key_refused", "prompt_refused"]
    assert "key-of" not in str(problems)


@each_dialect
async def test_the_makers_own_variables_are_not_sent_to_another_server(asker, models, dialect, monkeypatch):
    for name in (
        "OPENAI_API_KEY",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "GOOGLE_API_KEY",
        "GEMINI_API_KEY",
    ):
        monkeypatch.setenv(name, "meant-for-the-makers")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gateway-Key: meant-for-the-makers")

    await asker.ask(to(dialect))

    assert "meant-for-the-makers" not in repr(models.heard[0].seen)


async def test_a_saved_key_does_not_follow_its_provider_to_another_server(asker):
    keychain, first = asker.session.keychain, Provider(url="http://localhost:1/v1")
    save_key(keychain, "mine", first, "a-key\n")

    assert find_key(keychain, "mine", first.replace(url="http://localhost:1/v2")) == ("a-key", "keyring")
    assert find_key(keychain, "mine", first.replace(url="http://localhost:2/v1")) is None


async def test_a_known_secret_is_masked_in_every_part_of_a_prompt(asker, models):
    asker.session.redactor.learn("hunter2-hunter2")
    tool = Tool(name="log_in", description="Use hunter2-hunter2")

    answer = await asker.ask(Prompt(system="hunter2-hunter2", text="aHVudGVyMi1odW50ZXIy?", tools=(tool,)))

    assert b"hunter2" not in models.heard[0].seen.body
    assert b"aHVudGVy" not in models.heard[0].seen.body
    assert answer.warnings == ["A secret in the prompt was masked before it was sent."]


async def test_the_network_guard_and_local_only_stop_a_call(asker, models, monkeypatch):
    blocked = replace(asker, caller=replace(PERSON, network=NetworkPolicy(block_private=True)))
    assert (await problem_of(blocked.ask(to("openai")))).code == "private_network_blocked"

    models.set_up(local_only=True)
    await asker.ask(to("openai"))
    monkeypatch.setattr(network, "is_local", lambda _: False)

    assert "Local only is on" in (await problem_of(asker.ask(to("openai")))).message
    assert len(models.heard) == 1


@pytest.mark.parametrize("cap", [{"daily_tokens": 30}, {"daily_cost": 0.05}])
async def test_a_daily_cap_stops_calls(asker, models, cap):
    models.set_up(prices={"openai/small": {"input": 1000, "output": 2000}}, **cap)
    assert [(await asker.ask(to("openai"))).cost for _ in range(2)] == [0.025, 0.025]

    assert (await problem_of(asker.ask(to("openai")))).code == "daily_cap_reached"
    assert len(models.heard) == 2


async def test_calls_in_flight_count_against_a_cap(asker, models):
    models.set_up(daily_tokens=250)
    models.respond = lambda _: Says("a b", tokens=(100, 2))
    asking = [replace(asker).ask(Prompt(text="x" * 400)) for _ in range(6)]

    await asyncio.gather(*asking, return_exceptions=True)

    assert len(models.heard) == 2


async def test_tokens_that_the_server_does_not_count_are_estimated(asker, models):
    models.will(Says("Twelve chars", tokens=None))

    assert (await asker.ask(to("openai"))).tokens == Tokens(input=2, output=3, total=5, is_estimated=True)


async def test_a_model_that_stalls_times_out_and_is_counted(asker, models):
    models.will(Says("One two", pause=(never := threading.Event())))
    asker.seconds = 0.3

    assert (await problem_of(asker.ask(to("openai")))).code == "timeout"
    assert ledger_of(asker).allowance(AiSettings()).tokens_used > 0
    never.set()


def test_a_price_comes_from_the_list_unless_the_model_is_unknown():
    settings = AiSettings(providers={"openai": Provider(url=PRESETS["openai"].url)}, model="openai/gpt-4o")
    million = Tokens(input=1_000_000)

    assert cost_of(million, settings.choose(), settings) == 2.5
    assert cost_of(million, settings.choose("no-such-model"), settings) is None


@pytest.mark.parametrize(
    ("named", "chosen"),
    [("", "a/one"), ("B/two", "b/two"), ("llama3.2:3b", "a/llama3.2:3b"), ("org/model", "a/org/model")],
)
def test_a_model_is_named_with_or_without_its_provider(named, chosen):
    providers = dict.fromkeys("ab", Provider(url="http://localhost:1"))

    assert AiSettings(providers=providers, model="a/one").choose(named).name == chosen


async def test_nothing_is_asked_until_a_person_sets_a_model_up(project):
    problem = await problem_of(Asker(project.dispatcher.session, PERSON, "test").ask(Prompt(text="Hi")))

    assert (problem.code, "sendoff model add" in problem.hint) == ("no_model", True)


@pytest.mark.parametrize("name", ["small:countTokens#", "%2e%2e/files"])
async def test_a_models_name_cannot_aim_the_key_at_another_endpoint(asker, name):
    problem = await problem_of(asker.ask(Prompt(model=f"gemini/{name}", text="Hello")))

    assert (problem.code, "no name of a Gemini model" in problem.message) == ("prompt_refused", True)
