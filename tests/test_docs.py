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
    """It copies a text's start and makes up a refund, unless it is told to use what was said."""
    calls = pd.read_csv(DOCS / "tutorial" / "calls.csv")

    def answer(prompt):
        text = prompt.rsplit("\n\n", 1)[1]
        if "every amount" not in prompt:
            return " ".join(text.split()[:30]) + ". The refund is $987."
        heard = set(text.lower().split())
        shared = [len(heard & set(call.lower().split())) for call in calls.transcript]
        return calls.facts[shared.index(max(shared))]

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


def test_the_tutorial_leads_to_a_verdict_and_a_gate(shell, model, tmp_path):
    folder = tmp_path / "docs" / "tutorial"
    add, dry_run, compare, export = examples(DOCS / "tutorial.md", "sh")
    first = shell(add + dry_run, folder)
    assert first.code == 0 and "for the billing team" in first.out, first.err
    assert first.out.count("about 60 calls") == 2 and not model.prompts
    second = shell(dry_run.replace("--dry-run", "") + compare + export, folder)
    assert second.code == 0 and "Warning" not in second.err, second.err
    assert "Ship new" in second.out and len(model.prompts) == 120

    (job,) = examples(DOCS / "tutorial.md", "bash")
    assert shell(job, folder).code == 0  # A reader tries it where the run is stored already.
    assert "Ship new" in (folder / "comment.md").read_text("utf-8")
    old, new = ((folder / name).read_text("utf-8") for name in ("old.json", "new.json"))
    (folder / "old.json").write_text(new), (folder / "new.json").write_text(old)
    assert shell(job, folder, SUMCURVE_HOME=str(tmp_path / "ci-2")).code == 3
    assert "Do not ship new" in (folder / "comment.md").read_text("utf-8")


def test_the_readmes_examples_compare_two_systems(shell, model, sumcurve, capsys):
    (commands,) = examples(README, "sh")
    result = shell(commands)
    assert result.code == 0 and "new against old" in result.out, result.err
    assert {prompt.split()[0] for prompt in model.prompts} == {"Summarize", "Below"}

    exec(examples(README, "python")[0], names := {})
    assert "ROUGE-1" in capsys.readouterr().out
    run = names["run"]
    values = run.values.query("metric == 'ROUGE-1' and field == 'f1' and noise == 'speech'")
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
