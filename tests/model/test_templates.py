import pytest

from sendoff.model.templates import has_placeholder, names_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("{{baseUrl}}/a/{{ order id }}?{{$guid}}", ["baseUrl", "order id", "$guid"]),
        ("{{url_{{region}}}}", ["region"]),
        ('{"a":{"b":{{count}}}}', ["count"]),
        ("{{{name}}}", ["name"]),
        ('{{"a": 1}}', []),
        ("{{}} {{a\nb}} {{open", []),
        pytest.param("{{a" * 50_000, [], id="never closed"),
    ],
)
def test_the_variables_of_a_template_are_found(text, names):
    assert list(names_in(text)) == names
    assert has_placeholder(text) is bool(names)
