import pytest

from sumcurve.metrics.bertscore.scorer import BertScore, usual_layer
from summarizers.budget import Budget
from summarizers.errors import InputError
from tests.metrics.subjects import scorer, subject

SMALL = "distilbert/distilbert-base-uncased"
ROOMY = Budget(words=1000)
REFERENCES = [
    "The river flooded the old town.",
    "Police closed a bridge.\nNobody was hurt, Zoë said.",
]
SUMMARIES = [
    ["Floods hit the town.", "The police shut the bridge!"],
    ["The river flooded the old town."],
    ["Cats purr"],
]


@pytest.mark.parametrize(
    ("model", "extra"),
    [
        (SMALL, [["The water rose again. " * 150]]),
        ("FacebookAI/roberta-base", []),
        ("google-t5/t5-small", []),
    ],
)
def test_values_equal_those_of_the_bert_score_package(model, extra):
    import bert_score
    from bert_score.utils import model2layers

    summaries = SUMMARIES + extra
    precision, recall, f1 = bert_score.score(
        [" ".join(summary) for summary in summaries],
        [[text.replace("\n", " ") for text in REFERENCES]] * len(summaries),
        model_type=model,
        num_layers=model2layers[model.split("/")[1]],
        batch_size=1,
    )
    ours = scorer(BertScore, f"bertscore:model={model}")
    subjects = [subject(summary, references=REFERENCES, budget=ROOMY) for summary in summaries]
    for place, values in ours.score_all(subjects):
        theirs = {"recall": recall[place], "precision": precision[place], "f1": f1[place]}
        expected = {field: number.item() for field, number in theirs.items()}
        assert values.numbers[ours.spec.key] == pytest.approx(expected, abs=1e-4)


def test_each_model_has_the_packages_layer_with_or_without_its_owner():
    from bert_score.utils import model2layers

    for name, layer in model2layers.items():
        assert usual_layer(name) == usual_layer(f"owner/{name.split('/')[-1]}") == layer


def test_references_are_embedded_once_and_an_empty_summary_scores_zero(monkeypatch):
    ours, embedded = scorer(BertScore, f"bertscore:model={SMALL}:layer=1"), []
    embed = ours._embed
    monkeypatch.setattr(ours, "_embed", lambda texts: embedded.extend(texts) or embed(texts))
    for summary in (SUMMARIES[0], []):
        values = ours.score(subject(summary, references=REFERENCES))
    assert len(embedded) == 4
    assert values.numbers[ours.spec.key] == {"recall": 0, "precision": 0, "f1": 0}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("google-t5/t5-small:layer=7", "only 6 layers"),
        ("cross-encoder/nli-deberta-v3-small", ":layer=N"),
    ],
)
def test_a_missing_layer_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        scorer(BertScore, f"bertscore:model={settings}")
