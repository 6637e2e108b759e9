"""A trained model never meets the topics that it learned from, and keeps its runs when renamed."""

import json
import shutil

import pytest

from store.corpora import find_corpus
from sumcurve.home import Home
from sumcurve.library.leakage import models_for
from sumcurve.systems.trained import BACKGROUND, EXTRACTOR
from tests.support import NEWS, ROOT, TOWNS, run_now

TOPICS = list(map(json.loads, TOWNS.read_text().splitlines()))
PHRASES = {"flood": ["flood wall"], "library": ["city library"], "comet": ["comet"]}


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def refusal(sumcurve, system, corpus="towns", *options):
    result = sumcurve("run", corpus, "--system", system, "--noise", "none", *options)
    return result.err if result.code else ""


@pytest.mark.parametrize("system", ["cpsum:background=seen", "learned-coverage:background=seen"])
@pytest.mark.parametrize("source", ["towns", TOWNS])
def test_a_background_is_refused_for_its_own_topics(towns, sumcurve, system, source):
    sumcurve("train", "cpsum", "seen", source)
    assert "'seen' was trained on topics of towns, such as 'flood'" in refusal(sumcurve, system)
    assert sumcurve("runs").out.count("\n") == 1


def test_one_shared_topic_is_found_under_any_name_and_only_if_it_runs(towns, sumcurve, tmp_path):
    mixed = [*map(json.loads, NEWS.read_text().splitlines()), TOPICS[2] | {"id": "other"}]
    sumcurve("train", "cpsum", "seen", write_lines(tmp_path / "mixed.jsonl", mixed))
    assert "such as 'comet'" in refusal(sumcurve, "cpsum:background=seen")
    assert not refusal(sumcurve, "cpsum:background=seen", "towns", "--topics", 2)
    assert "such as 'comet'" in sumcurve("extend", 1, "--topics", 3).err


def test_a_transcript_of_a_training_topic_is_refused(towns, sumcurve, tmp_path):
    def misheard(sentence):
        return " ".join("um" if n == 4 else word for n, word in enumerate(sentence.lower().split()))

    heard = [t | {"documents": [list(map(misheard, d)) for d in t["documents"]]} for t in TOPICS]
    sumcurve("corpus", "add", "heard", write_lines(tmp_path / "heard.jsonl", heard))
    sumcurve("train", "cpsum", "seen", "towns")
    assert "trained on topics of heard" in refusal(sumcurve, "cpsum:background=seen", "heard")


def test_one_of_a_topics_many_documents_gives_it_away_with_its_references(sumcurve, tmp_path):
    flood = TOPICS[0]
    large = flood | {"documents": [d for topic in TOPICS for d in topic["documents"]]}
    sumcurve("corpus", "add", "large", write_lines(tmp_path / "large.jsonl", [large]))
    one = flood | {"documents": flood["documents"][:1]}
    sumcurve("train", "cpsum", "seen", write_lines(tmp_path / "one.jsonl", [one]))
    assert "trained on topics of large" in refusal(sumcurve, "cpsum:background=seen", "large")


def test_texts_from_one_template_are_not_taken_for_each_other(sumcurve, tmp_path):
    def ticket(name, item):
        text = (
            f"Thank you for calling the help desk. The caller {name} says that the {item} stopped "
            "working on Monday. We will send a new one by post. Is there anything else today?"
        )
        return {"documents": [text], "references": [f"The caller {name} gets a new {item}."]}

    past = [ticket("Ada", "lamp"), ticket("Bo", "kettle"), ticket("Cy", "clock")]
    sumcurve("train", "cpsum", "past", write_lines(tmp_path / "past.jsonl", past))
    sumcurve("corpus", "add", "new", write_lines(tmp_path / "new.jsonl", [ticket("Di", "lamp")]))
    assert not refusal(sumcurve, "cpsum:background=past", "new")


def test_a_background_of_the_first_release_is_refused_too(towns, sumcurve, home):
    shutil.copytree(ROOT / "tests/data/stores/schema-1/home/models", home / "models")
    assert "'news' was trained on topics" in refusal(sumcurve, "cpsum:background=news")


def test_an_extractor_is_refused_for_its_own_texts_and_offered_for_others(
    towns, sumcurve, tmp_path, db
):
    rows = [
        {"text": " ".join(document), "keyphrases": PHRASES[topic["id"]]}
        for topic in TOPICS
        for document in topic["documents"]
    ]
    trained = sumcurve("train", "keyphrases", "mine", write_lines(tmp_path / "p.jsonl", rows))
    assert "6 documents" in trained.out
    assert "'mine' was trained on topics" in refusal(sumcurve, "ckp-centrality:extractor=mine")
    sumcurve("corpus", "add", "news", NEWS)
    result = sumcurve("run", "news", "--system", "ckp-centrality:extractor=mine", "--noise", "none")
    assert "Finished, 4 of 4 summaries." in result.err
    offered = {
        n: models_for(Home.current(), db, find_corpus(db, n), EXTRACTOR) for n in ("towns", "news")
    }
    assert offered == {"towns": [], "news": ["mine"]}


def test_only_backgrounds_of_other_texts_are_offered(towns, sumcurve, db):
    sumcurve("train", "cpsum", "seen", "towns")
    sumcurve("train", "cpsum", "fresh", NEWS)
    assert models_for(Home.current(), db, find_corpus(db, "towns"), BACKGROUND) == ["fresh"]
    sumcurve("corpus", "add", "news", NEWS)
    (Home.current().models / "seen" / "keys.npy").write_bytes(b"junk")
    assert models_for(Home.current(), db, find_corpus(db, "news"), BACKGROUND) == []


def test_a_run_follows_its_model_to_a_new_name(towns, sumcurve):
    sumcurve("train", "cpsum", "news", NEWS)
    run_now(systems=["cpsum:background=news"], noises=["none"], topics=2)
    assert sumcurve("model", "rename", "news", "papers").code == 0
    sumcurve("train", "cpsum", "news", "towns")
    assert "Finished, 3 of 3 summaries." in sumcurve("extend", 1, "--topics", 3).err
    assert "cpsum:background=papers" in sumcurve("export", 1, "--format", "config").out
    assert run_now(systems=["cpsum:background=papers"], noises=["none"])[1] == 0
    sumcurve("model", "delete", "papers", "--yes")
    assert "'news' was deleted or changed" in sumcurve("extend", 1, "--noise", "ocr=0.1").err
