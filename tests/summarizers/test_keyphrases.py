import json
import random
import shutil

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from summarizers import Budget, InputError, summarize
from summarizers.keyphrases.candidates import Candidates
from summarizers.keyphrases.domain import Domain
from summarizers.keyphrases.extraction import (
    BUILT_IN,
    UNSUPERVISED_WARNING,
    choose_extractor,
    extract,
)
from summarizers.keyphrases.features import text_features
from summarizers.keyphrases.model import Extractor, load_extractor
from summarizers.keyphrases.training import as_forest, fit_extractor, train_extractor
from summarizers.text.source import Source
from tests.summarizers.helpers import CHEIA, FLOOD, PLAIN, run


def texts_of(candidates):
    return [candidates.written(start) for start in candidates.starts]


def candidates_in(*sentences):
    return set(texts_of(Candidates(Source([sentences]).distinct)))


def story(seed):
    """Of ten invented words that occur alike, the key phrase is the one after "about"."""
    draw = random.Random(seed)
    names = ["".join(draw.choices("bdfgkmptvz", k=6)) for _ in range(10)]
    clauses = [f"about {names[0]}", *(f"with {name}" for name in names[1:])]
    draw.shuffle(clauses)
    return " ".join(f"It was {clause}." for clause in clauses), [names[0]]


STORIES = [story(seed) for seed in range(40)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, told = tmp_path_factory.mktemp("models") / "stories", []
    train_extractor(STORIES, "English", folder, told.append)
    assert told == list(range(1, 41))
    return folder


def test_candidates_cross_no_punctuation_and_have_no_stop_word_at_an_end():
    expected = {"mayor", "Marlow", "mayor of Marlow", "smiling", "left"}
    assert candidates_in("The mayor of Marlow, smiling, left.") == expected


def test_candidates_have_at_most_five_words_and_stay_in_their_sentence():
    found = candidates_in("b c e f g h", "j k")
    assert {"b c e f g", "c e f g h", "j k"} <= found
    assert not {"b c e f g h", "h j"} & found


def test_forms_of_one_stem_are_one_phrase_in_its_commonest_form():
    (phrase,) = extract(Source([["Flooding.", "The floods.", "Its floods."]]), 5, None)
    assert (phrase.text, phrase.terms, phrase.rows.tolist()) == ("floods", ["flood"], [0, 1, 2])


def test_features_of_a_worked_example():
    source = Source([["Rain hit New Marlow", "But rain stopped there"]])
    candidates = Candidates(source.distinct)
    features = text_features(source, candidates)
    column = {text.lower(): number for number, text in enumerate(texts_of(candidates))}

    def of(text, *names):
        return [features[name][column[text]] for name in names]

    assert of("rain", "tf", "first position", "last position", "spread") == [2 / 8, 0, 5 / 8, 5 / 8]
    assert of("rain", "contrast signal", "share of names") == [1 / 2, 0]
    assert of("new marlow", "words", "is a whole entity", "is a noun phrase") == [2, 1, 1]
    assert of("marlow", "is a whole entity", "cuts an entity") == [0, 1]


def test_a_training_document_does_not_see_its_own_counts():
    sources = [Source([[text]]) for text in ("river bank", "river, town", "river town", "town")]
    candidates = [Candidates(source.distinct) for source in sources]
    owns = [
        Domain.of_document(each, source.copies, np.ones(len(each), dtype=bool))
        for each, source in zip(candidates, sources, strict=True)
    ]
    left_out = Domain.merged(owns).features(candidates[0], owns[0])
    never_in = Domain.merged(owns[1:]).features(candidates[0])
    keyed = dict(zip(texts_of(candidates[0]), left_out["keyphraseness"], strict=True))
    assert keyed == {"river": 2, "bank": 0, "river bank": 0}
    for name in never_in:
        assert left_out[name] == pytest.approx(never_in[name]), name


def test_the_arrays_answer_as_the_trees_do():
    draw = np.random.default_rng(0)
    table = draw.random((400, 5)).astype(np.float32)
    labels = table[:, 0] + draw.random(400) > 1
    trees = [
        DecisionTreeClassifier(min_samples_leaf=3).fit(table[start::3], labels[start::3])
        for start in range(3)
    ]
    expected = np.mean([tree.predict_proba(table)[:, 1] for tree in trees], axis=0)
    assert as_forest(trees).probabilities(table) == pytest.approx(expected, abs=1e-6)


def test_a_saved_model_finds_what_it_was_taught_in_new_text(trained):
    for text, (key,) in map(story, range(100, 105)):
        summary = run("ckp-centrality", [text.split(". ")], extractor=trained)
        (best, confidence), (_, runner_up) = summary.phrases[:2]
        assert best == key
        assert confidence > 0.5 > runner_up
        assert summary.warnings == []


def test_summarize_takes_a_trained_model(trained):
    text, (key,) = story(100)
    spec, models = "okp-centrality:phrases=1:extractor=mine", {"mine": trained}
    assert summarize([text], spec, Budget(sentences=1), models=models) == [f"It was about {key}."]


def test_training_again_gives_the_saved_model(trained):
    source = Source(FLOOD)
    candidates = Candidates(source.distinct)
    again, saved = fit_extractor(STORIES, "en"), load_extractor(trained)
    assert np.array_equal(again.forest.values, saved.forest.values)
    assert np.array_equal(*(each.confidences(source, candidates) for each in (again, saved)))


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([], "there are 0"),
        (STORIES[:4] * 2, "there are 4"),
        ([(text, ["absent"]) for text, _ in STORIES[:6]], "there are 0"),
        ([("", ["rain"]), ("It is.", []), *STORIES[:2]], "there are 2"),
        ([(key, [key]) for _, (key,) in STORIES[:6]], "more than their key phrases"),
    ],
)
def test_too_little_to_learn_from_leaves_no_model(tmp_path, documents, message):
    with pytest.raises(InputError, match=message):
        train_extractor(documents, "en", tmp_path / "model", lambda _: None)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("name", ["tree-values.npy", "grams-keys.npy", "model.json"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_damaged_model_is_refused(trained, tmp_path, name, is_deleted):
    folder = shutil.copytree(trained, tmp_path / "mine")
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    if is_deleted:
        (folder / name).unlink()
    with pytest.raises(InputError, match=f"'mine' is damaged: {name}"):
        summarize(FLOOD, "kp-centrality:extractor=mine", models={"mine": folder})


def test_a_model_of_another_language_is_refused(trained):
    with pytest.raises(InputError, match="for the language 'en', but this topic is in 'pt'"):
        run("kp-centrality", CHEIA, language="pt", extractor=trained)


def test_a_model_with_other_features_is_refused(trained):
    model = load_extractor(trained)
    outdated = Extractor("en", model.feature_names[1:], model.domain, model.forest)
    with pytest.raises(InputError, match="other features"):
        extract(Source(FLOOD), 5, outdated)


@pytest.mark.parametrize("language", ["de", PLAIN])
def test_other_languages_get_tf_idf_and_a_warning(language):
    document = ["Das Hochwasser kam.", "Die Stadt kennt Hochwasser.", "Hochwasser, sagte er."]
    summary = run("kp-centrality", [document], language=language)
    assert summary.phrases[0] == ("Hochwasser", 1)
    assert summary.warnings == [UNSUPERVISED_WARNING]


@pytest.mark.parametrize(
    ("language", "documents", "expected"), [("en", FLOOD, "marlow"), ("pt", CHEIA, "vouga")]
)
def test_the_shipped_models_find_the_place_with_or_without_capitals(language, documents, expected):
    spoken = [[sentence.lower().rstrip(".") for sentence in each] for each in documents]
    for form in (documents, spoken):
        summary = run("kp-centrality:phrases=10", form, language=language)
        confidences = [confidence for _, confidence in summary.phrases]
        assert any(expected in text.lower() for text, _ in summary.phrases)
        assert confidences == sorted(confidences, reverse=True)
        assert 0 < confidences[-1] < confidences[0] < 1
        assert summary.warnings == []


@pytest.mark.parametrize(("language", "documents"), [("en", 450), ("pt", 100)])
def test_the_shipped_models_hold_only_numbers_from_the_training_split(language, documents):
    folder = BUILT_IN / language
    assert json.loads((folder / "model.json").read_bytes())["facts"]["documents"] == documents
    kinds = {np.load(path, allow_pickle=False).dtype.kind for path in folder.glob("*.npy")}
    assert kinds == set("uif")
    has_tags = "is a noun phrase" in choose_extractor(language, None).feature_names
    assert has_tags == (language == "en")
