"""Whether simulated noise predicts what real noise costs."""

import math

import numpy as np
import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.frames import at, topic_means
from sumcurve.analysis.placement import Placement, placements, variant_rates
from sumcurve.analysis.standing import paired
from sumcurve.analysis.statistics import ALPHA
from sumcurve.analysis.table import ALL_NOISES, ResultsTable
from sumcurve.analysis.verdict.finding import Finding, within_sentence
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL


def predictions(
    study: Study, table: ResultsTable, scores: pd.DataFrame, rates: dict[tuple[str, float], float]
) -> list[Finding]:
    """For each variant that the table is about, or that lies on the table's curve."""
    findings, placed = [], placements(study, rates)
    garbling = {noise for noise, _ in rates if not study.plan.noise(noise).is_variant}
    for variant, rate in variant_rates(study, rates).items():
        own = [each for each in placed if each.variant == variant]
        is_shown = table.noise in (variant, ALL_NOISES)
        opening = f"{study.plan.noise(variant).label} has {rate:.1%} word errors"
        if shown := [each for each in own if is_shown or each.noise == table.noise]:
            findings.append(_prediction(study, table, scores, shown[0], opening))
        elif (is_shown or table.noise in garbling) and rate > 0 and not own:
            advice = f"add the noise word-errors={math.ceil(10 * rate) / 10} to compare them"
            claim = f"{opening}, which no simulated curve of this run reaches"
            findings.append(Finding([claim], advice if rate <= 1 else ""))
    return [finding for finding in findings if finding]


def _prediction(
    study: Study, table: ResultsTable, scores: pd.DataFrame, placement: Placement, opening: str
) -> Finding | None:
    systems = [system for system in study.labels if system not in study.oracles]
    original = at(scores, systems, ORIGINAL, 0.0).to_numpy()
    real = at(scores, systems, placement.variant, 1.0).to_numpy() - original
    simulated = placement.predicted(scores, systems).to_numpy() - original
    excess = real - simulated
    row = paired(topic_means(excess)).iloc[0]
    if not row["topics"]:
        return None
    noise = f"the simulation ({within_sentence(study.plan.noise(placement.noise).label)})"
    claim = f"we cannot tell their effect from that of {noise}"
    if row["p"] < ALPHA:
        claim = f"they cost {'more' if table.metric.direction * row['value'] < 0 else 'less'} "
        claim += f"than {noise} predicts"
    found, predicted = (
        figures.signed(np.nanmean(topic_means(change + 0 * excess)), table.places)
        for change in (real, simulated)
    )
    counted = int((~np.isnan(excess)).any(axis=1).sum())
    evidence = f"{found} against {predicted}" + f" over {counted} systems" * (counted > 1)
    return Finding(
        [f"{opening}, and {claim}"],
        f"{evidence}, a difference of {figures.difference(row, table.places)}",
    )
