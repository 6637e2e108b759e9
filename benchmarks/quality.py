"""The manual's tables of every noise and of the key phrases' gains, from ordinary runs."""

import numpy as np

from benchmarks.bench import Bench, add_corpus, command, markdown
from store.runs import get_run
from sumcurve.analysis.compare import compare
from sumcurve.analysis.figures import score
from sumcurve.analysis.frames import at
from sumcurve.analysis.gaps import tested_gaps
from sumcurve.analysis.sides import sides_of
from sumcurve.analysis.statistics import estimate
from sumcurve.analysis.table import ALL_NOISES, results_table
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.home import Home
from sumcurve.library.results.study import Study

_CENTRALITY = ("centrality", "kp-centrality", "okp-centrality", "ckp-centrality")
_SETTINGS = {
    "ACLSum": ("aclsum", "none", 0),
    "TeMário": ("temario", "none", 0),
    "TeMário, `speech=1`": ("temario", "speech", 1),
    "AMI, manual": ("ami-manual", "none", 0),
    "AMI, recogniser": ("ami-asr", "none", 0),
}


def every_noise(bench: Bench) -> str:
    home = Home(bench.background.parents[1])
    add_corpus(home, "duc2004", bench.duc)
    study = _run(home, "duc2004", "--preset", "everything", "--background", "cnn")
    tables = []
    with home.open() as db:
        comparison = compare(db, sides_of(study), statistic="recall")
        for metric in ("ROUGE-1", "ROUGE-2"):
            table = results_table(comparison, metric, ALL_NOISES)
            rows = [[side.label] for side in table.sides]
            for column in table.columns:
                best, *tied = column.ranking.tied
                for row, side, *numbers in zip(
                    rows, table.sides, *column.estimates[:3], strict=True
                ):
                    value, low, high = map(score, numbers)
                    marked = (
                        f"**{value}**" if side == best else f"{value}†" if side in tied else value
                    )
                    row.append(f"{marked}<br><sub>{low}–{high}</sub>")
            tables.append(markdown([f"{metric} recall", *(c.title for c in table.columns)], rows))
    return "\n\n".join(tables)


def gains_over_centrality(bench: Bench) -> str:
    home = Home(bench.kept.absolute())
    for name, language in (("temario", "pt"), ("ami-manual", "en"), ("ami-asr", "en")):
        reading = read_corpus(bench.data / f"{name}.jsonl", ReadOptions(language=language))
        add_corpus(home, name, reading.topics)
    budgets = {"Three sentences": ["--sentences", 3], "Equal words": ["--reference-length"]}
    names = ["Centrality", "KP", "OKP", "CKP"]
    return "\n\n".join(
        markdown(
            [title, *names], [[row, *_gains(home, *_SETTINGS[row], budget)] for row in _SETTINGS]
        )
        for title, budget in budgets.items()
    )


def _gains(home: Home, corpus: str, noise: str, level: float, budget: list) -> list[str]:
    systems = [part for name in _CENTRALITY for part in ("--system", name)]
    study = _run(home, corpus, *systems, "--noise", f"{noise}={level}", *budget)
    with home.open() as db:
        frames = [study.scores(db, "ROUGE-1", measure) for measure in ("recall", "f1")]
        frames.append(study.cell_figures(db, "scored_words")["scored_words"])
    recall, f1, words = (at(f, list(_CENTRALITY), noise, level).to_numpy() for f in frames)
    gains = np.array(estimate(recall[1:], np.tile(recall[0], (3, 1)))[:3]).T - 1
    is_sure = [gap.is_significant for gap in tested_gaps(recall[1:], np.tile(recall[0], (3, 1)))]
    heads = [score(recall[0].mean())] + [
        _change(gain) + r"\*" * sure + f" ({_change(low)} to {_change(high)})"
        for (gain, low, high), sure in zip(gains, is_sure, strict=True)
    ]
    return [
        f"{head}<br><sub>F1 {score(own_f1.mean())}, {own_words.mean():.0f} words</sub>"
        for head, own_f1, own_words in zip(heads, f1, words, strict=True)
    ]


def _change(share: float) -> str:
    return f"{share:+.0%}".replace("-", "−") if round(share, 2) else "0%"


def _run(home: Home, *arguments: object) -> Study:
    run_id = int(command(home, "run", *arguments).output.split()[-1])
    with home.open() as db:
        return Study.load(db, get_run(db, run_id))
