"""The manual's links lead somewhere, its reference is current, and its examples do what it says."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import types
from itertools import islice

import pandas as pd
import pytest

import sumcurve as entry
from docs import generate
from sumcurve.metrics import registry
from tests.support import ROOT, SUMCURVE, Result, run_now

README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.rglob("*.md"))]
# These install things, or name an address that is not the tests' own.
SETS_UP = re.compile(r"\b(pip|make|venv|OPENAI_BASE_URL)\b")


def examples(page, language):
    blocks = re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))
    return [block for block in blocks if not SETS_UP.search(block)]


@pytest.fixture
def shell(program, tmp_path):
    """Runs a page's commands as they stand, in a folder that has the tutorial's files."""
    shutil.copytree(DOCS / "tutorial", tmp_path / "docs" / "tutorial")

    def run(script, folder=".", **variables):
        done = subprocess.run(
            [program("bash"), "-ec", f'sumcurve() {{ {shlex.join(SUMCURVE)} "$@"; }}\n{script}'],
            cwd=tmp_path / folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)} | variables,
            capture_output=True,
            text=True,
        )
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def model(endpoint, monkeypatch):
    """It copies a text's start, unless the prompt says what to ignore and it knows the report."""
    known = pd.read_csv(DOCS / "tutorial" / "incidents.csv")

    def answer(prompt):
        task, text = prompt.split("\n\n", 1)
        good = [row.summary for row in known.itertuples() if row.text.split(". ")[0] in text]
        return good[0] if good and "Ignore" in task else " ".join(text.split()[:30])

    monkeypatch.setattr("tests.endpoint.MODEL", "llama3.1:8b")
    endpoint.answer = answer
    return endpoint


def test_the_generated_reference_is_current():
    stale = [
        page.name for page, text in generate.pages().items() if page.read_text("utf-8") != text
    ]
    assert not stale, "Run `make docs`, and commit what it writes."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert page == README or f"({page.relative_to(ROOT).as_posix()})" in README.read_text("utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.is_file(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_tutorial_leads_to_a_verdict_its_cause_and_a_gate(shell, model, tmp_path):
    folder = tmp_path / "docs" / "tutorial"
    add, run, compare, *rest = examples(DOCS / "tutorial.md", "sh")
    first = shell(add + run, folder)
    assert first.code == 0 and "Warning" not in first.err, first.err
    assert first.err.count("about 72 calls") == 2 and len(model.prompts) == 144
    assert "No regression found" in shell(compare, folder).out
    extend, *rest = rest
    assert "Summaries: 72 computed" in shell(extend, folder).err and len(model.prompts) == 144
    values = entry.get_run("prompts").values.query("metric == 'injected' and level == 5")
    injected = values.groupby("system").value.mean()
    assert injected["v1"] > 0.5 and injected["v2"] < 0.01
    assert shell("".join(rest), folder).code == 0
    report = re.sub("<[^>]+>", "", (folder / "report.html").read_text("utf-8"))
    assert "v2 leads" in report

    (job,) = examples(DOCS / "tutorial.md", "bash")
    assert shell(job, folder, SUMCURVE_HOME=str(tmp_path / "ci-1")).code == 0
    assert "No regression found" in (folder / "comment.md").read_text("utf-8")
    old, new = ((folder / name).read_text("utf-8") for name in ("v1.txt", "v2.txt"))
    (folder / "v1.txt").write_text(new), (folder / "v2.txt").write_text(old)
    assert shell(job, folder, SUMCURVE_HOME=str(tmp_path / "ci-2")).code == 3
    assert "Regression: v2 is worse than v1" in (folder / "comment.md").read_text("utf-8")


def test_the_readmes_examples_compare_two_systems(shell, model, sumcurve, capsys):
    (commands,) = examples(README, "sh")
    result = shell(commands)
    assert result.code == 0 and "new against old" in result.out, result.err
    assert {prompt.split()[0] for prompt in model.prompts} == {"Summarize", "Below"}

    exec(examples(README, "python")[0], names := {})
    assert "ROUGE-1" in capsys.readouterr().out
    run = names["run"]
    values = run.values.query("metric == 'ROUGE-1' and field == 'recall' and noise == 'speech'")
    means = values.groupby("system").value.mean()
    row = run.compare("new", "old").query("metric == 'ROUGE-1' and noise == 'speech'").iloc[0]
    assert row["difference"] == pytest.approx(means["new"] - means["old"]) != 0


def test_the_python_guides_examples(sumcurve):
    names = {}
    for example in examples(DOCS / "guides/python.md", "python"):
        exec(example, names)
    summaries = names["run"].summaries
    lengths = summaries.summary.str.split().str.len().groupby([summaries.system, summaries.noise])
    assert names["means"].to_dict() == pytest.approx(lengths.mean().to_dict())
    assert set(names["rows"].metric) >= {"ROUGE-1", "length"}
    assert set(names["rows"].topics) == {20}
    assert names["chosen"] == ["Rain fell all night.", "Roads shut."]


def test_the_config_the_bundle_and_the_backup(shell, tmp_path):
    (tmp_path / "run.toml").write_text(examples(DOCS / "reference/formats.md", "toml")[0])
    result = shell(
        "sumcurve run --config run.toml\n" + "".join(examples(DOCS / "reference/storage.md", "sh"))
    )
    assert result.code == 0 and "as run 1" in result.err, result.err
    assert "word-overlap" in result.out and "Finished, 100 of 100 summaries" in result.last_line


def test_the_metric_of_the_developers_guide(towns, sumcurve, db, plugin, monkeypatch):
    module, line = islice(examples(DOCS / "development.md", "python"), 2)
    monkeypatch.setitem(sys.modules, "sumcurve.metrics.repeats", new := types.ModuleType("repeats"))
    monkeypatch.setattr("sumcurve.metrics.repeats", new, raising=False)
    exec(module, vars(new))
    monkeypatch.setitem(registry.SCORERS, *eval(f"{{{line}}}", vars(registry)).popitem())
    plugin("def twice(documents, budget):\n    return 'Rain fell.\\nRain fell.'\n")
    run, _ = run_now(systems=["twice=mine:twice", "lexrank"], noises=["none"])
    assert sumcurve("score", run.id, "--metric", "repeats").code == 0
    rows = sumcurve("export", run.id, "--format", "values").rows
    found = {(row["system"], float(row["value"])) for row in rows if row["metric"] == "repeats"}
    assert found == {("twice", 0.5), ("lexrank", 0)}
    assert "| `repeats` |" in "".join(generate.pages().values())
