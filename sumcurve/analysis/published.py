"""Zopf et al. 2016 on DUC 2004, as printed in the paper's Tables 1 and 2."""

import re

import pandas as pd

from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL

SOURCE = "Zopf et al. 2016"
LEVELS = [(ORIGINAL, 0.0), *(("oversample", level) for level in (1.0, 2.0, 5.0, 10.0))]
MEAN_SIMILARITY = {0.0: 0.0877, 1.0: 0.0880, 2.0: 0.0692, 5.0: 0.0620, 10.0: 0.0607}
_STATISTIC = "recall"
_PRINTED = {
    "ROUGE-1": {
        "optimal": (0.4043, 0.4043, 0.4046, 0.4043, 0.4044),
        "random": (0.2955, 0.3095, 0.2863, 0.2736, 0.2633),
        "lead": (0.3424, 0.3138, 0.2786, 0.2636, 0.2548),
        "centroid": (0.3542, 0.3158, 0.3082, 0.2690, 0.2474),
        "lexrank": (0.3231, 0.3219, 0.3186, 0.3052, 0.2990),
        "cpsum": (0.3267, 0.3247, 0.3264, 0.3264, 0.3264),
    },
    "ROUGE-2": {
        "optimal": (0.0940, 0.0941, 0.0943, 0.0940, 0.0942),
        "random": (0.0435, 0.0463, 0.0360, 0.0313, 0.0322),
        "lead": (0.0766, 0.0524, 0.0382, 0.0313, 0.0282),
        "centroid": (0.0867, 0.0605, 0.0576, 0.0396, 0.0331),
        "lexrank": (0.0659, 0.0645, 0.0631, 0.0542, 0.0522),
        "cpsum": (0.0603, 0.0604, 0.0617, 0.0617, 0.0617),
    },
}
_DUC_2004_TOPICS = """
30001 30002 30003 30005 30006 30007 30008 30010 30011 30015 30017 30020 30022 30024 30026 30027
30028 30029 30031 30033 30034 30036 30037 30038 30040 30042 30044 30045 30046 30047 30048 30049
30050 30051 30053 30055 30056 30059 31001 31008 31009 31013 31022 31026 31031 31032 31033 31038
31043 31050
"""


def is_the_papers_setting(study: Study) -> bool:
    """All of DUC 2004 at 100 words, scored as in the paper, whatever the corpus is named."""
    rouge = study.plan.scoring.rouge
    is_alike = rouge.stem and not rouge.drop_stop_words and not rouge.best_reference
    if not is_alike or rouge.word_limit != 100 or len(study.topics) != 50:
        return False
    return {re.sub(r"\D", "", topic) for topic in study.topics} == set(_DUC_2004_TOPICS.split())


def published_points(study: Study, metric: str, statistic: str) -> pd.DataFrame:
    """system, noise, level, value, for what this run shares with the paper. Often empty."""
    is_comparable = statistic == _STATISTIC and is_the_papers_setting(study)
    figures = _PRINTED.get(metric, {}) if is_comparable else {}
    rows = [
        (system.spec, noise, level, value)
        for system in study.plan.systems
        if system.name in figures and set(system.settings) <= {"background"}
        for (noise, level), value in zip(LEVELS, figures[system.name], strict=True)
        if (noise, level) in study.levels
    ]
    return pd.DataFrame(rows, columns=["system", "noise", "level", "value"])
