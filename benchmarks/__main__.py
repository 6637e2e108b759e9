"""Runs the benchmarks, each beside its peers, and prints Markdown."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import (
    agreement,
    attribution,
    denoising,
    first_run,
    fit_boundaries,
    fitted_noise,
    gate,
    keyphrases,
    metrics,
    models,
    noise,
    pages,
    quality,
    rivals,
    rouge,
    speed,
    splitters,
    training,
)
from benchmarks.bench import Bench

BENCHMARKS = {
    "training": training.measure,
    "table2": speed.table_2,
    "lexrank": speed.lexrank,
    "rouge": rouge.measure,
    "bertscore": metrics.bertscore,
    "default-metrics": metrics.default_metrics,
    "scaling": speed.scaling,
    "cpu-a-summary": speed.cpu_a_summary,
    "first-run": first_run.measure,
    "noise-memory": noise.memory,
    "fitted-noise": fitted_noise.prediction,
    "fitted-noise-speed": fitted_noise.speed,
    "boundaries": fit_boundaries.measure,
    "pages": pages.measure,
    "rivals": lambda bench: rivals.measure(bench.data),
    "large": lambda bench: rivals.measure_large(bench.data, bench.background),
    "keyphrases": lambda bench: keyphrases.measure(bench.data),
    "attribution": attribution.measure,
    "injected": attribution.injected,
    "ratings": agreement.ratings,
    "facts": agreement.facts,
    "mentions": agreement.mentions,
    "endpoint": models.endpoint_rate,
    "batching": models.batching,
    "weights": models.copies_of_weights,
    "splitters": lambda bench: splitters.measure(bench.data),
    "noises": quality.every_noise,
    "gate": gate.measure,
    "denoise": denoising.under_noise,
    "denoise-texts": denoising.other_texts,
    "denoise-speed": denoising.speed,
    "coverage-modes": denoising.modes,
    "gains": quality.gains_over_centrality,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; default: all")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--home", type=Path, help="keep the CNN background and stored cells here")
    given = parser.parse_args()
    if unknown := set(given.names) - set(BENCHMARKS):
        parser.error(f"unknown benchmark: {', '.join(unknown)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.data.absolute(), Path(scratch), given.home or Path(scratch, "home"))
        for name in given.names or BENCHMARKS:
            print(f"\n## {name}\n\n{BENCHMARKS[name](bench)}", flush=True)
