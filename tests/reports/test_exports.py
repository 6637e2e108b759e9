"""Files that are passed on: the report, the minutes, LaTeX, CSV and charts."""

import csv
import io
import json
import re
import resource
import subprocess
from html import unescape

import pytest

from store.notes import add_note
from sumcurve.pages.blocks import Chart, Table
from sumcurve.pages.charts.palette import looks_of
from sumcurve.render.images import chart_image
from sumcurve.render.report import view_file
from sumcurve.render.tables import table_csv, table_latex
from summarizers.registry import SYSTEMS
from tests.endpoint import MODEL, Error, longest_line
from tests.page_content.reading import blocks, view
from tests.pages import Parsed
from tests.support import MARKUP, ODD_NAME, finish, run_now, spawn

FORMULAS = ["=1+1", "+A1", "-2", "@SUM(A1)"]


@pytest.fixture
def awkward(sumcurve, tmp_path):
    """Run 1, in which every name and text is one that some format would like to interpret."""
    topics = [
        {"id": n, "documents": [[MARKUP, "Rain fell."]], "references": [MARKUP]} for n in FORMULAS
    ]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, topics)))
    sumcurve("corpus", "add", MARKUP, tmp_path / "c.jsonl")
    run, _ = run_now(MARKUP, name=f"{MARKUP}</title><script>")
    names = [ODD_NAME, MARKUP, '[first] \\ ^~#{}|"avô"', "*star", *FORMULAS]
    lines = [{"system": name, "topic": "-2", "summary": MARKUP} for name in names]
    (tmp_path / "s.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert sumcurve("import", 1, tmp_path / "s.jsonl").code == 0
    return run


def report(sumcurve, run=1):
    result = sumcurve("export", run, "--format", "html", "--metric", "ROUGE-1")
    assert result.code == 0, result.err
    return result.out


def pin(db, page, title="A title", text="", **view):
    view = {name: value if isinstance(value, list) else [value] for name, value in view.items()}
    add_note(db, 1, page, view, title, text)


def test_the_report_is_self_contained_and_keeps_text_literal(awkward, sumcurve, db):
    shown = {"side": ["1:lead", f"1:{ODD_NAME}"], "at": ["none", "oversample=2"]}
    pin(db, "topic", MARKUP, "<img src=x> & **bold**", run="1", topic="-2", **shown)
    html = report(sumcurve)
    page = Parsed(html)
    assert {"svg", "table", "section"} <= page.tags
    assert not page.tags & {"script", "img", "link", "iframe", "b"}
    assert not page.attributes & {"src", "href"}
    assert "<img src=x> & **bold**" in page.text and "On the original" in page.text
    assert page.texts("section")[-1].count(MARKUP) >= 4


def test_the_report_has_each_metric_and_noise_and_says_nothing_twice(towns, sumcurve):
    run_now(noises=["oversample=2", "speech=1,2"])
    html = sumcurve("export", 1, "--format", "html").out
    page = Parsed(html)
    titles = page.texts("h2")
    assert {"ROUGE-1 F1", "ROUGE-2 F1", "stability", "Diagnostics: Speech"} <= set(titles)
    assert {"ROUGE-2 F1, Oversampling", "ROUGE-2 F1, Speech"} <= set(page.texts("sc-heading"))
    sections = dict(zip(titles, html.split("<section>")[1:], strict=True))
    assert "<figure><svg" in sections["Diagnostics: Speech"]
    assert page.text.count("Signature:") == 1
    assert len(set(page.texts("table"))) == len(page.texts("table"))


def test_the_report_has_the_prompt_its_options_and_the_judges_reasons(
    towns, sumcurve, endpoint, tmp_path
):
    def answer(prompt):
        if '"score"' not in prompt:
            return longest_line(prompt)
        return json.dumps({"reason": MARKUP, "score": 2} if "flooded" in prompt else {"score": 5})

    endpoint.answer = answer
    messages = [{"role": "system", "content": "Be <brief>."}, {"role": "user", "content": "{text}"}]
    body = {"model": MODEL, "top_p": 0.9, "messages": messages}
    (tmp_path / "request.json").write_text(json.dumps(body).replace("{text}", "{documents}"))
    run_now(
        systems=[f"llm:prompt={tmp_path / 'request.json'}", "lead"],
        noises=["none"],
        metrics=[f"judge:model={MODEL}"],
    )
    page = Parsed(report(sumcurve))
    assert "[system]\nBe <brief>.\n\n[user]\n{documents}" in page.texts("pre")
    assert '"top_p": 0.9' in page.text
    assert f"Lead flood Original 2 {MARKUP} " in page.texts("tr")


def test_no_file_names_a_folder_or_the_endpoint(towns, sumcurve, db, endpoint, plugin, tmp_path):
    folder = tmp_path / "private folder"
    folder.mkdir()
    plugin(f"def pick(documents, budget, weights=''):\n    open({str(folder / 'gone')!r})")
    specs = [f"mine:pick:weights={folder / name}" for name in ("a.bin", "b.bin")]
    for name in ("old.txt", "new.txt"):
        (folder / name).write_text(f"Write the {name[:3]} way: {{documents}}")
        specs.append(f"llm:model={MODEL}:prompt={folder / name}")
    endpoint.answer = lambda prompt: Error(400, endpoint.url) if "flood" in prompt else "Rain."
    run_now(systems=specs)
    sides = [f"1:{spec}" for spec in specs]
    for pair in (sides[:2], sides[2:]):
        pin(db, "compare", run="1", side=pair)
    pin(db, "topic", run="1", side=sides, topic="flood")

    files = [report(sumcurve), sumcurve("export", 1, "--format", "latex").out]
    shown = view("compare", run=1, side=sides[2:])
    files += [view_file(shown), chart_image(blocks(shown, Chart)[0], shown.scope, "svg").decode()]
    files += [table_latex(table, shown.scope) for table in blocks(shown, Table)]
    assert "No such file" in files[0] and all("new.txt" in each for each in files[:4])
    for each in files:
        assert not re.findall(r".{0,80}(?:private|pytest|127\.0\.0\.1).{0,40}", each)


def test_with_little_virtual_memory_there_is_still_a_report(towns):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (6_000_000 * 1024,) * 2)

    run_now()
    result = finish(spawn("export", 1, "--format", "html", preexec_fn=limit))
    page = Parsed(result.out)
    assert result.code == 0 and "table" in page.tags and len(result.err.splitlines()) <= 1
    assert "svg" in page.tags or "ulimit -v" in page.texts("sc-warning")[0]


@pytest.mark.parametrize(("kind", "column"), [("summaries", "answer"), ("inputs", "documents")])
def test_rows_take_the_form_that_the_files_suffix_names(towns, sumcurve, tmp_path, kind, column):
    run_now()
    records = list(map(json.loads, sumcurve("export", 1, "--format", kind).out.splitlines()))
    for name, delimiter in (("x.csv", ","), ("x.TSV", "\t")):
        sumcurve("export", 1, "--format", kind, "-o", tmp_path / name)
        with (tmp_path / name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter=delimiter))
        assert [list(row) for row in rows] == [list(record) for record in records]
        read = json.loads if kind == "inputs" else str
        assert [read(row[column]) for row in rows] == [record[column] for record in records]


def test_no_file_gets_a_form_that_its_suffix_denies(towns, sumcurve, tmp_path):
    run_now()
    for kind, name in [
        ("summaries", "x.xlsx"), ("values", "x.json"), ("html", "x.pdf"), ("bundle", "x.zip"),
    ]:  # fmt: skip
        result = sumcurve("export", 1, "--format", kind, "-o", tmp_path / name)
        assert result.code == 1 and "End the file's name in ." in result.err
        assert not (tmp_path / name).exists()
    sumcurve("compare", 1, "--system", "lead", "--against", "lexrank", "-o", tmp_path / "x.json")
    assert json.loads((tmp_path / "x.json").read_text())["a"]["system"] == "lead"


def test_latex_compiles_and_shows_the_names(awkward, sumcurve, program, tmp_path):
    tables = sumcurve("export", 1, "--format", "latex").out
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    source = preamble + tables + r"\end{document}"
    (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout[-1500:]
    assert r"kp\_centrality \& 10\% {[}v2{]}" in tables and r"\toprule" in tables


def test_no_cell_of_a_spreadsheet_is_a_formula(awkward, sumcurve, tmp_path):
    run_now(MARKUP)
    (tmp_path / "r.jsonl").write_text('{"id": "=1+1", "candidate": "a", "references": ["a"]}')
    sumcurve("import", 2, tmp_path / "s.jsonl")
    shown = view("overview", run=2)
    for text in (
        sumcurve("export", 2).out,
        *(table_csv(table, shown.scope) for table in blocks(shown, Table) if table.name),
        sumcurve("rouge", tmp_path / "r.jsonl").out,
    ):
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert "'=1+1" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_json_lines_keep_text_as_it_is(awkward, sumcurve):
    first = json.loads(sumcurve("export", 1, "--format", "inputs").out.splitlines()[0])
    assert (first["topic"], first["documents"][0][0]) == ("=1+1", MARKUP)


def test_a_table_counts_a_zero_and_leaves_out_a_failure(sumcurve, plugin, tmp_path):
    texts = {"some": "a b c", "zero": "x y z", "fails": "boom"}
    reference = "a b c d e f g h i j"
    topics = [
        {"id": n, "documents": [[text]], "references": [reference]} for n, text in texts.items()
    ]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, topics)))
    sumcurve("corpus", "add", "three", tmp_path / "c.jsonl")
    plugin("def pick(documents, budget):\n    return [0] if documents != [['boom']] else 1 / 0")
    run_now("three", ["mine:pick"], ["none"], field="recall")
    assert "mine:pick .1502 of 3 " in Parsed(report(sumcurve)).texts("tr")


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_a_chart_saves_in_each_format(towns, kind, start):
    run_now()
    shown = view("overview")
    assert chart_image(blocks(shown, Chart)[0], shown.scope, kind).startswith(start)


def test_a_saved_chart_has_its_longest_label_whole(towns):
    name = "the_prompt_that_we_wrote_last_week_after_the_meeting_with_the_sales_team"
    run_now(systems=[f"{name}=lead", "lexrank"])
    shown = view("overview")
    svg = chart_image(blocks(shown, Chart)[0], shown.scope, "svg").decode()
    assert svg.startswith("<svg") and f">{name}</text>" in svg and "…" not in unescape(svg)


def test_no_two_built_in_systems_look_alike_nor_two_of_a_sweep():
    assert len(set(looks_of(tuple(SYSTEMS)).values())) == len(SYSTEMS)
    first, second = looks_of(("mmr:relevance=0.1", "mmr:relevance=0.9")).values()
    assert first.colour != second.colour and first.shape != second.shape


def test_a_pinned_comparison_is_drawn_again_until_a_run_is_deleted(towns, db, sumcurve):
    run_now(name="Old"), run_now(systems=["luhn"], name="New")
    pin(db, "compare", run="1", side=["1:lead", "2:luhn"], level="oversample=2")
    pinned = Parsed(report(sumcurve)).texts("section")[-1]
    assert "Luhn" in pinned and "New" in pinned and "not here" not in pinned
    sumcurve("delete", 2, "--yes")
    assert "A run that this view showed was deleted" in report(sumcurve)


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("overview", {"lines": ["lead", "lexrank"]}),
        ("diagnostics", {"lines": ["lead", "lexrank"]}),
        ("topic", {"side": ["1:lead", "1:lexrank"], "topic": "flood"}),
        ("compare", {"side": ["1:luhn", "1:lead", "1:lexrank"], "against": "1:lead"}),
        ("compare", {"side": ["1:luhn", "1:lead", "1:lexrank"], "against": "1:lexrank"}),
    ],
)
def test_a_pin_that_lost_one_system_shows_the_rest(towns, db, sumcurve, page, shown):
    run_now(systems=["lead", "lexrank", "luhn"])
    pin(db, page, run="1", **shown)
    assert sumcurve("remove", 1, "--system", "lexrank", "--yes").code == 0
    pinned = Parsed(report(sumcurve).partition("Decisions and notes")[2])
    assert "is not here. The rest is shown." in pinned.text
    assert any("Lead" in each for each in pinned.texts("tr", "sc-card"))
