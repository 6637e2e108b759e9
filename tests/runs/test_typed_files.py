"""Prompts, rubrics and configs, as editors save them and as people mistype them."""

import pytest

from tests.corpora.writing import write, write_table
from tests.endpoint import MODEL

RUN = "run", "towns", "--topics", 1, "--noise", "none"


def with_prompt(sumcurve, path):
    return sumcurve(*RUN, "--system", f"llm:model={MODEL}:prompt={path}")


def test_a_prompt_in_a_code_page_gets_a_warning(towns, sumcurve, endpoint, tmp_path):
    path = write(
        tmp_path / "p.txt", "Résumé du café, s’il vous plaît: {documents}".encode("cp1252")
    )
    assert "If accents look wrong, save it as UTF-8" in with_prompt(sumcurve, path).err
    assert endpoint.prompts[0].startswith("Résumé du café, s’il")


def test_placeholders_that_are_not_filled_are_named(towns, sumcurve, endpoint, tmp_path):
    path = write(tmp_path / "p.txt", "{{words}} or {max_words}: {documents}")
    assert "has {max_words}, but" in with_prompt(sumcurve, path).err
    assert endpoint.prompts == []
    with_prompt(sumcurve, write(path, "{{words}} or { max_words }: {documents}"))
    assert endpoint.prompts[0].startswith("30 or { max_words }: ")
    endpoint.answer = lambda _: "Score: 3"
    rubric = write(tmp_path / "r.txt", "Rate {summary}.")
    result = sumcurve("score", 1, "--metric", f"judge:model={MODEL}:rubric={rubric}")
    assert "{summary} will be sent as text" in result.err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.rtf", r"{\rtf1\ansi Shorten \{documents\}}", ".rtf is not read. Save it as plain"),
        ("p.docx", b"PK\3\4\0", ".docx is not read. Save it as plain text"),
        ("p.txt", b"\0\1\2 {documents}", "Save it as UTF-8 text"),
    ],
)
def test_a_prompt_that_is_not_plain_text(towns, sumcurve, endpoint, tmp_path, name, content, cause):
    assert cause in with_prompt(sumcurve, write(tmp_path / name, content)).err
    assert endpoint.prompts == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r'report = "temp\report.html"', "write a path with /"),
        (r'report = "C:\Users\a.html"', "write a path with /"),
        ("systems = [“lead”]", "straight quotes"),
    ],
)
def test_a_config_with_a_windows_path_or_curly_quotes(towns, sumcurve, tmp_path, text, cause):
    assert cause in sumcurve(*RUN, "--config", write(tmp_path / "run.toml", text)).err


def test_imported_ids_that_gained_a_decimal_point(sumcurve, tmp_path):
    corpus = [{"id": 7, "text": "Rain fell all day. Roads shut.", "summary": "Rain."}]
    sumcurve("corpus", "add", "rain", write_table(tmp_path / "a.csv", corpus))
    sumcurve("run", "rain", "--system", "lead", "--noise", "none")
    outputs = write_table(tmp_path / "b.csv", [{"id": 7.0, "summary": "It rained."}])
    assert sumcurve("import", 1, outputs, "--system", "mine").out == "mine: 1 summary scored.\n"
