"""Every reader gives the clean file's result for every saved form of it."""

from dataclasses import astuple, replace

import pytest

from sumcurve.backends.component import Workspace
from sumcurve.backends.prompts import read_prompt
from sumcurve.corpora.entry import as_it_looks
from sumcurve.corpora.keyphrases import read_keyphrase_documents
from sumcurve.corpora.options import SummaryOptions
from sumcurve.corpora.reading import read_corpus, read_documents
from sumcurve.corpora.rouge_items import RougeItem, RougeOptions, read_rouge_items
from sumcurve.corpora.summaries import read_imported
from sumcurve.home import Home
from sumcurve.library.planning.config import read_config
from tests.corpora import samples
from tests.corpora.forms import SAVINGS, SPELLINGS, archive_forms, folder_forms, table_forms
from tests.corpora.writing import write

SUFFIXES = {
    "JSON Lines": ".jsonl",
    "JSON": ".json",
    "CSV": ".csv",
    "TSV": ".tsv",
    "Excel": ".xlsx",
    "Parquet": ".parquet",
}
TREES = {
    "Text files": samples.TEXT_TREE,
    "DUC SGML": samples.SGML_TREE,
    "WebVTT": samples.WEBVTT_TREE,
    "SubRip": samples.SUBRIP_TREE,
    "Story files": samples.STORY_TREE,
    "Line-aligned files": samples.ALIGNED_TREE,
}
TABLE_FORMS = {
    (kind, name): form
    for kind, suffix in SUFFIXES.items()
    for name, form in table_forms(suffix).items()
}
FOLDER_FORMS = folder_forms()
ARCHIVE_FORMS = archive_forms()
DOCUMENT_FORMS = {"clean": str} | SAVINGS | SPELLINGS
TYPED_FORMS = DOCUMENT_FORMS | {"spaces-at-ends": lambda text: text.replace("\n", " \t\n")}
# ROUGE-1.5.5 scores these differently, so its reader keeps them and says so.
KEPT_FOR_ROUGE = {*SPELLINGS, "crlf-in-cells"}


def saved(tmp_path, kind, form, records):
    return TABLE_FORMS[kind, form](tmp_path / f"table{SUFFIXES[kind]}", records)


def expected_from_folder(kind):
    if kind == "Line-aligned files":
        return [replace(topic, id=str(line)) for line, topic in enumerate(samples.TOPICS, 1)]
    return sorted(samples.TOPICS, key=lambda topic: topic.id)


def check_corpus_in_a_table(tmp_path, kind, form):
    topics = read_corpus(saved(tmp_path, kind, form, samples.CORPUS_ROWS)).topics
    fields = {"Remarks": "seen, twice"} if form == "extra-column" else {}
    assert topics == [replace(topic, fields=fields) for topic in samples.TOPICS]


def check_imported_summaries(tmp_path, kind, form):
    summaries = read_imported(saved(tmp_path, kind, form, samples.SUMMARY_ROWS)).summaries
    assert [
        (*astuple(each)[1:6], as_it_looks(each.response.text)) for each in summaries
    ] == samples.SUMMARIES


def check_rated_predictions(tmp_path, kind, form):
    path = saved(tmp_path, kind, form, samples.RATED_ROWS)
    summaries = read_imported(path, SummaryOptions(score_columns=("rating",))).summaries
    assert [(as_it_looks(item.response.text), *item.ratings.values()) for item in summaries] == [
        (row["prediction"], [row["rating"]]) for row in samples.RATED_ROWS
    ]


@pytest.mark.parametrize("form", {"clean": str} | SAVINGS)
def test_rouge_items_line_by_line(tmp_path, form):
    save = SAVINGS.get(form, str)
    candidates = write(tmp_path / "a.txt", save("A café.\n\nIt’s full.\n"))
    references = write(tmp_path / "b.txt", save("Café.\nRain.\nFull.\n"))
    assert read_rouge_items(candidates, RougeOptions((references,)))[0] == [
        RougeItem("1", "A café.", ["Café."]),
        RougeItem("2", "", ["Rain."]),
        RougeItem("3", "It’s full.", ["Full."]),
    ]


def check_key_phrases(tmp_path, kind, form):
    documents = read_keyphrase_documents(saved(tmp_path, kind, form, samples.KEYPHRASE_ROWS))
    assert documents == samples.KEYPHRASE_DOCUMENTS


def check_rouge_items(tmp_path, kind, form):
    items, account = read_rouge_items(saved(tmp_path, kind, form, samples.ROUGE_ROWS))
    warnings = account.warnings
    assert (items != samples.ROUGE_ITEMS) == (form in KEPT_FOR_ROUGE)
    assert any("scored as they are" in text for text in warnings) == (form in KEPT_FOR_ROUGE)


@pytest.mark.parametrize(("kind", "form"), TABLE_FORMS)
def test_every_reader_of_tables(tmp_path, kind, form):
    checks = (
        check_corpus_in_a_table,
        check_imported_summaries,
        check_rated_predictions,
        check_key_phrases,
        check_rouge_items,
    )
    for check in checks:
        (tmp_path / check.__name__).mkdir()
        check(tmp_path / check.__name__, kind, form)


@pytest.mark.parametrize("form", FOLDER_FORMS)
def test_corpus_in_a_folder(tmp_path, form):
    for number, (kind, tree) in enumerate(TREES.items()):
        reading = read_corpus(FOLDER_FORMS[form](tmp_path / f"corpus{number}", tree))
        assert reading.topics == expected_from_folder(kind), kind
        label = reading.account.format
        assert label.startswith("Subtitles" if kind in ("WebVTT", "SubRip") else kind)


@pytest.mark.parametrize("form", ARCHIVE_FORMS)
def test_corpus_in_an_archive(tmp_path, form):
    for number, (kind, tree) in enumerate(TREES.items()):
        reading = read_corpus(ARCHIVE_FORMS[form](tmp_path / f"corpus{number}", tree))
        assert reading.topics == expected_from_folder(kind), kind


@pytest.mark.parametrize("form", DOCUMENT_FORMS)
def test_document_to_summarize(tmp_path, form):
    path = write(tmp_path / "a.txt", DOCUMENT_FORMS[form](samples.ARTICLES[1] + "\n"))
    assert read_documents([path])[0] == samples.TOPICS[1].documents


@pytest.mark.parametrize("form", TYPED_FORMS)
def test_prompt_or_rubric(tmp_path, form):
    prompt = "Ships and crowds at the café, in {words} words:\n\n{documents}"
    write(tmp_path / "a.txt", TYPED_FORMS[form](prompt + "\n"))
    workspace = Workspace(Home(tmp_path), tmp_path)
    assert read_prompt(workspace, "a.txt") == prompt
    assert bool(workspace.warnings) == form.startswith("cp1252")


@pytest.mark.parametrize("form", TYPED_FORMS)
def test_config(tmp_path, form):
    text = '# Weekly\nname = "Ships at the café"\nseeds = 2\n'
    options, warnings = read_config(write(tmp_path / "a.toml", TYPED_FORMS[form](text)), {})
    assert (options.name, options.seeds) == ("Ships at the café", 2)
    assert bool(warnings) == form.startswith("cp1252")
