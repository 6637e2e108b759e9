import pytest

from sumcurve.metrics.clean_source import CleanSource
from sumcurve.metrics.faithfulness.entailment import Entailment
from sumcurve.metrics.faithfulness.evidence import MOST_WORDS, Evidence
from sumcurve.metrics.faithfulness.scorer import Faithfulness
from summarizers.errors import InputError
from tests.metrics.subjects import marked, scorer, subject, value

SPEC = "faithfulness:model=cross-encoder/nli-deberta-v3-small"
SOURCE = [
    "The river flooded the old town on Monday, and police closed the bridge.",
    "Mayor Anna Lund said that nobody was hurt.",
    "Repairs will cost $5 million.",
]
FILLER = [f"Team {number} won its match after a long and tiring season." for number in range(3000)]


@pytest.fixture
def asked(monkeypatch):
    """The questions that reach the model, which is not run."""
    questions = []
    monkeypatch.setattr(Entailment, "_ask", lambda _, b: questions.extend(b) or [0.9] * len(b))
    return questions


def test_a_paraphrase_beats_what_is_denied_changed_or_invented():
    summaries = [
        "The bridge was shut by police after the river flooded.",
        "The police did not close the bridge after the river flooded.",
        "Repairs will cost $7 million.",
        "A circus arrived with its elephants.",
    ]
    subjects = [subject(summary, SOURCE) for summary in summaries]
    scored = dict(scorer(Faithfulness, SPEC).score_all(subjects))
    true, *false = (value(scored[place]) for place in range(4))
    assert 1 > true > 0.6 > 0.5 > max(false)
    assert [marked(scored[place], subjects[place]) for place in range(4)] == [
        [],
        *([summary] for summary in summaries[1:]),
    ]


def test_copied_sentences_and_lead_ins_need_no_model(asked):
    summary = ["Here are the main points:", SOURCE[0], "repairs will cost $ 5 million ."]
    assert value(scorer(Faithfulness, SPEC).score(subject(summary, SOURCE))) == 1
    assert asked == []


def test_a_sentence_that_recurs_is_judged_once(asked):
    faithfulness = scorer(Faithfulness, SPEC)
    forms = ["Lund said nobody was hurt.", "lund said nobody was hurt ."]
    list(faithfulness.score_all([subject([form, SOURCE[0]], SOURCE) for form in forms]))
    faithfulness.score(subject([SOURCE[2], forms[0]], SOURCE))
    assert [question.statement for question in asked] == [forms[0]]


def test_an_empty_summary_has_no_value(asked):
    assert value(scorer(Faithfulness, SPEC).score(subject([], SOURCE))) is None


@pytest.mark.parametrize("gap", [".", ""])
def test_evidence_is_found_anywhere_in_a_long_source_and_stays_short(gap):
    sentences = [*FILLER[:2000], SOURCE[0], *FILLER[2000:], SOURCE[2]]
    # Without sentence ends, the source is one long line.
    source = CleanSource(tuple(sentences) if gap else (" ".join(sentences),), "en")
    found = " ".join(Evidence(source).of("The flood in the old town needs repairs."))
    assert "flooded the old town" in found
    assert ("Repairs will cost" in found) or not gap
    assert len(found.split()) <= MOST_WORDS


def test_a_model_of_another_kind_is_refused():
    with pytest.raises(InputError, match="no entailment model"):
        scorer(Faithfulness, "faithfulness:model=distilbert/distilbert-base-uncased")
