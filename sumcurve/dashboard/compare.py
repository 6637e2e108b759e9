"""The Compare page's controls."""

from functools import partial

import streamlit as st

from sumcurve.dashboard.screen import Screen, serve_view


def controls(screen: Screen) -> None:
    with screen.toolbar:
        screen.run_controls()
        screen.select("level", "Condition", width=230)
    with st.container(horizontal=True, vertical_alignment="center"):
        screen.multiselect("side", "Sides", placeholder="Systems of any runs", resets=["against"])
        if screen.query.against:
            st.text("against", width="content")
            screen.select("against", "Against", width=320)
    screen.draw(gate=partial(_margin, screen))


def _margin(screen: Screen) -> None:
    label = "The loss that you accept"
    st.number_input(label, 0.0, step=0.01, format="%g", width=220, **screen.bound("margin"))


if __name__ == "__main__":
    serve_view("compare", controls)
