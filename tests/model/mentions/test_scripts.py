import pytest

from sendoff.model.mentions.mention import ANYTHING
from sendoff.model.mentions.scripts import mentions_in_script


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pm.environment.set('b', pm.globals.get(`a`))", ["reads a", "sets b"]),
        ('if (pm.variables.has("a")) pm.collectionVariables.unset("a")', ["tests a", "unsets a"]),
        ('await pm.vault.get("a"); return pm.iterationData\n  ?.get(/* why */ "b")', ["reads a", "reads b"]),
        ('postman.setEnvironmentVariable("a", postman.getGlobalVariable("b"))', ["reads b", "sets a"]),
        ('environment.a + globals["b-c"] + data.d', ["reads a", "reads b-c", "reads d"]),
        ("const data = pm.response.json(); data.id; [1].map(globals => globals.x)", []),
        ('const env = pm.environment; env.get("a")', ["reads a"]),
        (
            'const { environment, globals: all } = pm; environment.set("a", all.get("b"))',
            ["reads b", "sets a"],
        ),
        ('pm.sendRequest("{{host}}/{{$guid}}/{{vault:key}}")', ["reads host", "reads key"]),
        ('// pm.environment.get("a") {{b}}\n"pm.environment.get(1)"; headers.get("c")', []),
        ('pm.environment.get("user_" + n); pm.globals.set(`${n}_id`, 1)', ["reads user_*", "sets *_id"]),
        ("pm.environment.toObject(); use(pm.globals); pm.environment.name", ["reads *", "reads *"]),
        ('bru.setVar("a", bru.getEnvVar("b")); bru.getAllVars()', ["reads b", "sets a", "reads *"]),
        ('tp.environment.set("a", insomnia.baseEnvironment.get("b"))', ["reads b", "sets a"]),
        (
            'pw.env.set("a", pw.env.getResolve("b")); pw.env.resolve("<<c>>")',
            ["reads b", "sets a", "reads c"],
        ),
        (
            'hopp.env.active.delete("a"); const all = hopp.env; all.global.getRaw("b")',
            ["unsets a", "reads b"],
        ),
        (
            'const { client, request } = jetbrains; client.global.set("a", request.environment.get("b"));'
            'client.global.clear("c"); pm.globals.clear()',
            ["reads b", "sets a", "unsets c"],
        ),
        ('const request = JSON.parse(text); request.variables.id; "<<a>>"', []),
        ('pm.environment.get("a"); if (', ["reads a"]),
    ],
)
def test_what_a_script_does_with_variables_is_read_from_its_syntax(script, expected):
    found = mentions_in_script(script)

    assert [f"{it.use} {it.name.replace(ANYTHING, '*')}" for it in found] == expected


def test_a_name_is_located_after_text_that_is_not_ascii():
    script = 'console.log("größe 🎉"); pm.environment.get("größe"); "é{{b}}"'

    assert [script[slice(*found.span)] for found in mentions_in_script(script)] == ["größe", "b"]


def test_a_visualizers_placeholder_is_not_taken_for_a_variable():
    script = 'pm.visualizer.set("<b>{{name}}</b>", {name: pm.variables.replaceIn("{{user}}")})'

    assert {it.name: it.form for it in mentions_in_script(script)} == {
        "name": "uncertain",
        "user": "placeholder",
    }
