import pytest

from summarizers import Budget, InputError, summarize
from summarizers.registry import SYSTEMS
from summarizers.spec import expand_spec, parse_spec


def test_values_are_typed_and_defaults_filled_in():
    spec = parse_spec(" kp-centrality : phrases = 5 : support=SHARE:dedupe=yes")
    assert str(spec) == "kp-centrality:phrases=5:support=SHARE:dedupe=yes"
    expected = {"phrases": 5, "support": "share", "share": 0.1, "extractor": "built-in"}
    assert spec.values == expected | {"dedupe": True, "denoise": False}


def test_a_sweep_gives_each_combination_once():
    assert list(map(str, expand_spec("luhn:gap=1,2,1:dedupe=true,false"))) == [
        "luhn:gap=1:dedupe=true",
        "luhn:gap=1:dedupe=false",
        "luhn:gap=2:dedupe=true",
        "luhn:gap=2:dedupe=false",
    ]


def test_a_users_function_keeps_its_colon():
    spec = parse_spec("team.models:shorten:depth=2")
    assert (spec.name, spec.settings) == ("team.models:shorten", {"depth": "2"})


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_default_can_be_typed(name):
    values = parse_spec(name).values
    typed = ":".join([name, *(f"{key}={value}" for key, value in values.items())])
    assert parse_spec(typed).values == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lexrnk", "Did you mean 'lexrank'"),
        ("", "Unknown system"),
        ("lexrank:treshold=0.1", "Did you mean 'threshold'"),
        ("lexrank:threshold", "as key=value"),
        ("lexrank:threshold=", "as key=value"),
        ("lexrank:threshold=2", "from 0 to 1"),
        ("lexrank:threshold=nan", "from 0 to 1"),
        ("lexrank:threshold=0.1:threshold=0.2", "set twice"),
        ("lexrank:threshold=0.1,0.2", "is a sweep"),
        ("luhn:gap=1.5", "whole number"),
        ("lead:dedupe=maybe", "true or false"),
        ("centrality:support=nearest", "order, share"),
        ("luhn:gap=" + ",".join(map(str, range(201))), "more than 200"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_spec(text).values  # noqa: B018


@pytest.mark.parametrize("limits", [{}, {"words": 5, "sentences": 1}, {"words": 0}])
def test_a_budget_has_one_positive_limit(limits):
    with pytest.raises(InputError, match="budget"):
        Budget(**limits)


def test_summarize_takes_running_text_or_sentences():
    documents = ["Rain fell. Roads shut.", ["Trains  stopped.", ""]]
    assert summarize(documents, "lead", Budget(sentences=2)) == ["Rain fell.", "Trains stopped."]


@pytest.mark.parametrize(
    ("system", "message"),
    [("optimal", "needs references"), ("kp-centrality:extractor=mine", "model 'mine'")],
)
def test_summarize_names_what_a_system_lacks(system, message):
    with pytest.raises(InputError, match=message):
        summarize(["Rain fell."], system)
