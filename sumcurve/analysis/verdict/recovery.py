"""How much of the loss under noise a filter wins back for the systems that have a twin."""

import numpy as np

from sumcurve.analysis import figures
from sumcurve.analysis.frames import topic_means
from sumcurve.analysis.relatives import twins
from sumcurve.analysis.standing import paired
from sumcurve.analysis.statistics import ALPHA, estimate
from sumcurve.analysis.table import ResultsTable
from sumcurve.analysis.verdict.finding import Finding, Mention, mention, place
from sumcurve.library.results.study import Study
from summarizers.filters import DEDUPE, DENOISE

_REMEDIES = {DENOISE.name: "denoising", DEDUPE.name: "dropping copies"}


def recoveries(study: Study, table: ResultsTable) -> list[Finding]:
    found = (_recovery(study, table, setting) for setting in _REMEDIES if len(table.ends) > 1)
    return [finding for finding in found if finding]


def _recovery(study: Study, table: ResultsTable, setting: str) -> Finding | None:
    pairs = {a: b for a, b in twins(study, setting).items() if a not in study.oracles}
    # Higher is better in all four, which are systems by topics.
    clean, clean_twin, noisy, noisy_twin = (
        table.metric.direction * column.standing.scores.loc[list(systems)].to_numpy()
        for column in table.ends
        for systems in (pairs, pairs.values())
    )
    gaps = 0 * (clean + clean_twin + noisy + noisy_twin)
    if np.isnan(gaps).all():
        return None
    losses, gains = clean - noisy + gaps, noisy_twin - noisy + gaps
    opening, remedy = place(study, table, table.worst), _REMEDIES[setting]
    tests = paired(losses)
    # A share of a loss that may be chance would mean nothing.
    losing = ((tests["p"] < ALPHA) & (tests["value"] > 0)).to_numpy()
    if not losing.any():
        row = paired(table.metric.direction * topic_means(gains)).iloc[0]
        return Finding(
            [f"{opening}, we see no sure loss for {remedy} to win back"],
            f"it moves the score there by {figures.difference(row, table.places)}",
        )
    losers = [system for system, loses in zip(pairs, losing, strict=True) if loses]
    loss, gain, cost = (
        topic_means(each[losing]) for each in (losses, gains, clean_twin - clean + gaps)
    )
    whose: list[str | Mention] = [f"what {len(losers)} systems lose"]
    if len(losers) == 1:
        whose = ["what ", mention(study, losers[0]), " loses"]
    share, low, high, _ = (figure[0] for figure in estimate(gain, loss))
    evidence = [f"interval {figures.percent(low)} to {figures.percent(high)}"]
    if not paired(gain)["p"][0] < ALPHA:
        claim = f"we cannot tell that {remedy} wins back any of "
        evidence = [f"{figures.percent(share)}, {evidence[0]}"]
    elif share < 0:
        claim = f"{remedy} adds {figures.percent(-share)} to "
        evidence = [f"interval {figures.percent(-high)} to {figures.percent(-low)}"]
    else:
        claim = f"{remedy} wins back {figures.percent(share)} of "
        if len(losers) > 1:
            evidence.append(_extremes(study, losers, estimate(gains[losing], losses[losing]).value))
    change = figures.signed(table.metric.direction * np.nanmean(cost), table.places)
    evidence.append(f"it moves the score on the original by {change}")
    return Finding([f"{opening}, {claim}", *whose], "; ".join(evidence))


def _extremes(study: Study, systems: list[str], shares: np.ndarray) -> str:
    least, most = (
        f"{figures.percent(shares[row])} for {study.labels[systems[row]]}"
        for row in (shares.argmin(), shares.argmax())
    )
    return f"from {least} to {most}"
