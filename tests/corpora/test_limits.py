"""Limits refuse before the memory is spent. Most are lowered here, to keep the files small."""

import gzip
import struct
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

from sumcurve.corpora import limits
from sumcurve.corpora.disk.archives import save_uploads
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs, read_corpus
from summarizers.errors import InputError
from tests.corpora.samples import CORPUS_ROWS, TEXT_TREE
from tests.corpora.writing import write, write_table, write_zip


@pytest.fixture
def lower(monkeypatch):
    return lambda name, most: monkeypatch.setattr(
        limits, name, replace(getattr(limits, name), most=most)
    )


def assert_refused_cheaply(path, unit):
    started = time.process_time()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"{path.name}.*over the limit of [0-9,]+ {unit}"):
            read_corpus(path)
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()
    assert time.process_time() - started < 5


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.xlsx", "a.parquet", "a.story"])
def test_a_huge_file_is_not_opened(tmp_path, name):
    with (tmp_path / name).open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES.most + 1)
    assert_refused_cheaply(tmp_path / name, "bytes in a file")
    (tmp_path / name).unlink()


def test_a_zip_that_announces_too_much_is_not_unpacked(tmp_path):
    content = bytearray(write_zip(tmp_path / "a.zip", {"a.txt": "Rain."}).read_bytes())
    size_field = content.index(b"PK\x01\x02") + 24
    struct.pack_into("<I", content, size_field, limits.UNPACKED_BYTES.most + 1)
    assert_refused_cheaply(write(tmp_path / "a.zip", content), "bytes unpacked")


def test_gzip_announces_nothing_and_is_stopped_on_the_way(tmp_path, lower):
    lower("UNPACKED_BYTES", 2_000_000)
    path = write(tmp_path / "a.csv.gz", gzip.compress(bytes(1_000_000)) * 500)
    assert_refused_cheaply(path, "bytes unpacked")


def test_archives_in_an_archive_share_one_limit(tmp_path, lower):
    lower("UNPACKED_BYTES", 15_000)
    inner = write_zip(tmp_path / "inner.zip", {"a.txt": "x" * 10_000}).read_bytes()
    path = write_zip(tmp_path / "a.zip", {"one.zip": inner, "two.zip": inner})
    assert_refused_cheaply(path, "bytes unpacked")


def test_archives_nested_too_deeply(tmp_path):
    path = write_zip(tmp_path / "a.zip", TEXT_TREE)
    for _ in range(limits.FOLDER_DEPTH.most):
        write_zip(path, {"a.zip": path.read_bytes()})
    assert_refused_cheaply(path, "levels of folders and archives")


def test_a_folder_that_links_to_itself(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    assert_refused_cheaply(tmp_path, "levels of folders and archives")


@pytest.mark.parametrize("depth", [60, 100_000])
def test_json_nested_too_deeply(tmp_path, depth):
    path = write(tmp_path / "a.jsonl", '{"text": ' + "[" * depth + "]" * depth + "}")
    assert_refused_cheaply(path, "levels of nesting in JSON")


def test_too_many_sentences(tmp_path):
    text = "Go.\n" * (limits.TOPIC_SENTENCES.most + 1)
    path = write_table(tmp_path / "a.jsonl", [{"text": text, "summary": "Go."}])
    with pytest.raises(InputError, match="line 1: over the limit of 100,000 sentences in a topic"):
        read_corpus(path, ReadOptions(sentence_per_line=True))


@pytest.mark.parametrize("name", ["LINE_CHARACTERS", "TOPIC_CHARACTERS", "CORPUS_CHARACTERS"])
def test_too_many_characters(tmp_path, lower, name):
    lower(name, 50)
    path = write_table(tmp_path / "a.jsonl", CORPUS_ROWS)
    assert_refused_cheaply(path, getattr(limits, name).unit)


def test_too_many_files(tmp_path, lower):
    lower("ENTRIES", 5)
    assert_refused_cheaply(write_zip(tmp_path / "a.zip", TEXT_TREE), "files and folders")


def test_a_workbook_counts_by_its_unpacked_size(tmp_path, lower):
    path = write_table(tmp_path / "a.xlsx", CORPUS_ROWS)
    lower("FILE_BYTES", path.stat().st_size)
    assert_refused_cheaply(path, "bytes in a file")


def test_a_huge_upload_is_not_saved(tmp_path, lower):
    lower("UNPACKED_BYTES", 3)
    with pytest.raises(InputError, match=r"upload: over the limit of 3 bytes"):
        save_uploads([("a.txt", b"Rain.")], tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet"])
def test_training_streams_a_file_of_any_size(tmp_path, lower, name):
    lower("FILE_BYTES", 10)
    assert len(list(open_pairs(write_table(tmp_path / name, CORPUS_ROWS)).texts)) == 3


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[2] / "docs/reference/data-formats.md").read_text("utf-8")
    every = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert [limit for limit in every if f"| {limit.most:,} | {limit.unit}" not in manual] == []
