import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.metrics.rouge.gauge import RecallGauge
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags
from sumcurve.metrics.rouge.tokens import lost_letters_warning, tokenizer
from summarizers import InputError

sentences = st.lists(
    st.sampled_from(["the", "cat", "cats", "sat", "well-known", "-", "mice"]), min_size=1
).map(" ".join)


def recall(candidate, reference, tokens, language="en", flags="-n 1 -x -m"):
    scorer = RougeScorer([reference], parse_flags(flags, tokens), language)
    return scorer.score(candidate)["ROUGE-1"].recall


def test_unicode_tokens_tell_grandmother_from_grandfather():
    assert recall("avó", "avô", "perl") == 1
    assert recall("avó", "avô", "unicode", "pt") == 0


@pytest.mark.parametrize(
    ("candidate", "reference", "language"),
    [
        ("Дождь идёт", "дождь идёт", "ru"),
        ("AC\u0327A\u0303O", "ação", "pt"),
        ("meninas", "meninos", "pt"),
        ("今天下雨", "今天下雨", "zh"),
        ("बारिश हुई", "बारिश हुई", "hi"),
    ],
)
def test_unicode_tokens_fold_case_accents_and_endings(candidate, reference, language):
    assert recall(candidate, reference, "unicode", language) == 1


def test_unicode_stop_words_are_the_languages_own():
    assert recall("a casa", "de uma casa", "unicode", "pt", "-n 1 -x -s") == 1


def test_an_exception_is_not_stemmed_further():
    tokens = tokenizer(parse_flags("-m"), "en")(b"mice mouse best comics testes")
    assert tokens == ["mouse", "mous", "well", "comic_strip", "testes"]


def test_warns_only_when_perl_tokens_lose_many_letters():
    assert "100%" in lost_letters_warning(["Дождь"])
    assert lost_letters_warning(["A café opened. " + "It was busy all day. " * 20]) is None


def test_a_line_pasted_from_a_paper_works():
    pasted = "ROUGE-1.5.5.pl –e data –n 2 –x –m –c 95 –r 1000 –f A –p 0.5 –t 0 –l100 –a in.xml"
    assert parse_flags(pasted) == parse_flags(PAPER_FLAGS)


@pytest.mark.parametrize("flags", ["-n4 -2 -7 -U -ms -b 665 -f B -p 0.2", "-2 0 -u", PAPER_FLAGS])
def test_canonical_flags_mean_the_same(flags):
    assert parse_flags(parse_flags(flags).flags) == parse_flags(flags)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("-n 2 -w 1.2", "-w"),
        ("-t 1", "-t 1"),
        ("-t 2", "-t 2"),
        ("-3 HM", "-3"),
        ("-l 5 -b 5", "-l and -b"),
        ("-n two", "two"),
        ("-p 2", "-p"),
        ("-q", "-q"),
        ("-x", "no metric"),
        ("-n 2 4", "'4'"),
    ],
)
def test_refuses_by_name(flags, named):
    with pytest.raises(InputError, match=named):
        parse_flags(flags)


@given(
    references=st.lists(sentences, min_size=1, max_size=3),
    chosen=st.lists(sentences, max_size=3),
    candidates=st.lists(sentences, min_size=1, max_size=3),
    flags=st.sampled_from(["-m", "-m -l 7", "-s -l 3", "-f B", "-b 20"]),
    metric=st.sampled_from(["ROUGE-1", "ROUGE-2"]),
)
def test_the_oracles_judge_equals_scoring_afresh(references, chosen, candidates, flags, metric):
    settings = parse_flags(f"-n 2 -x {flags}")
    scorer = RougeScorer(references, settings)
    expected = [scorer.score("\n".join([*chosen, text]))[metric].recall for text in candidates]
    assert RecallGauge(references, settings, "en")(metric, chosen, candidates) == expected
