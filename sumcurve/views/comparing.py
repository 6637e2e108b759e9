"""Choices and sections that the Overview, Compare and Side by side share."""

from typing import Any

import streamlit as st

from sumcurve.analysis.comparison.pairing import Level
from sumcurve.analysis.table import table_noises
from sumcurve.library.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.views.run_choice import Chosen, level_key


def choose_shared_level(chosen: Chosen, levels: dict[Level, Study], **style: Any) -> Level:
    """By default the last level of the noise that was chosen on the Overview."""
    view = chosen.page.view
    if not levels:
        return ORIGINAL, 0.0
    noise = view.value("noise", table_noises(chosen.study), chosen.main_noise)
    by_key = {level_key(*level): level for level in levels}
    last = max(by_key, key=lambda key: (
        by_key[key][0] == noise, by_key[key][0] == chosen.main_noise, [*by_key].index(key)
    ))  # fmt: skip
    key = view.one(
        st.selectbox, "Level", "level", list(by_key), last,
        format_func=lambda key: levels[by_key[key]].plan.condition_label(*by_key[key]), **style,
    )  # fmt: skip
    return by_key[key]
