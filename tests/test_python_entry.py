import io
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import sumcurve as entry

SCRIPT = """
import sumcurve

SKIPPED = {skipped}

def my_function(documents, budget):
    return " ".join(documents[0][SKIPPED:])

run = sumcurve.run("towns", systems=["lead", my_function], noises=["speech=1"], jobs=1)
print(run.summaries.query("system == 'my_function'").summary.iloc[0].splitlines()[0])
"""


def test_frames_equal_the_exports(towns, sumcurve):
    def last(documents, budget):
        return documents[-1][-1]

    def length(summary):
        return len(summary)

    run = entry.run(
        "towns", systems=["lead", last], metrics=[length], noises=["shuffle=1"], name="x"
    )
    values = pd.read_csv(io.StringIO(sumcurve("export", run.id, "--format", "values").out))
    pd.testing.assert_frame_equal(run.values, values)
    summaries = sumcurve("export", run.id, "--format", "summaries").out
    pd.testing.assert_frame_equal(
        entry.get_run("x").summaries, pd.read_json(io.StringIO(summaries), lines=True)
    )
    row = run.compare("last", "lead").query("metric == 'length' and noise == 'none'").iloc[0]
    lengths = (
        run.summaries.query("noise == 'none'")
        .groupby("system")
        .summary.agg(lambda s: s.str.len().mean())
    )
    assert row["difference"] == pytest.approx(lengths["last"] - lengths["lead"])
    for wrong in ([last, "lead"], ["last", "lead", 1]):
        with pytest.raises(ValueError, match="not "):
            run.compare(*wrong)


def test_a_scripts_function_needs_no_main_guard_and_is_keyed_by_what_it_reads(towns, tmp_path):
    printed = []
    for skipped in (0, 1):
        (tmp_path / "script.py").write_text(SCRIPT.format(skipped=skipped))
        done = subprocess.run(
            [sys.executable, tmp_path / "script.py"], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        printed.append(done.stdout)
    assert printed[0] != printed[1] and all(text.count("\n") == 1 for text in printed)


def test_mistakes_raise_and_failures_warn(towns, sumcurve):
    lock = threading.Lock()
    with pytest.raises(ValueError, match="cannot be sent to a worker"):
        entry.run("towns", systems=[lambda documents, budget: lock])
    with pytest.raises(ValueError, match="no run '7'"):
        entry.get_run(7)

    def broken(documents, budget):
        raise KeyError("lost")

    with pytest.warns(UserWarning, match="broken, 3 failures: KeyError"):
        entry.run("towns", systems=[broken], noises=["none"])
    assert "passed in from Python" in sumcurve("resume", 1).err


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("seeds", "3", "seeds must be a whole number, not '3'"),
        ("topics", 1.5, "topics must be a whole number"),
        ("samples", True, "samples must be a whole number"),
        ("systems", [3], "systems must be a list of texts"),
        ("systems", None, "systems must be a list of texts"),
        ("noises", {"speech": 1}, "noises must be a list of texts"),
        ("denoise", "no", "denoise must be true or false"),
        ("timeout", "soon", "timeout must be a number"),
        ("name", 7, "name must be text"),
        ("jobs", "2", "jobs must be a whole number"),
        ("field", "f2", "Unknown field 'f2'"),
        ("max_cost", float("nan"), "0 or more"),
    ],
)
def test_a_wrong_option_raises_a_value_error(towns, option, value, cause):
    with pytest.raises(ValueError, match=cause):
        entry.run("towns", **{option: value})


def test_numpys_numbers_and_arrays_are_taken(towns):
    one, two = np.arange(1, 3)
    options = {"seeds": two, "topics": one, "words": np.int16(20), "timeout": np.float32(9)}
    run = entry.run("towns", systems=np.array(["lead"]), noises=("shuffle=1",), **options)
    assert list(run.summaries.seed) == [0, 0, 1]
