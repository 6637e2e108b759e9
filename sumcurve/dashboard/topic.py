"""The Topic page's controls."""

import streamlit as st

from sumcurve.dashboard.screen import Screen, serve_view


def controls(screen: Screen) -> None:
    with screen.toolbar:
        screen.run_controls()
    with st.container(horizontal=True, vertical_alignment="center"):
        screen.multiselect("side", "Systems", placeholder="Choose systems")
        screen.multiselect("at", "Levels", placeholder="Choose levels")
        screen.select("seed", "Seed", width=120)
        screen.multiselect("sample", "Samples")
        screen.select("topic", "Topic", placeholder="Go to a topic", width=200)
        screen.segments("marks", "Marked words")
        if screen.query.topic is None:
            screen.segments("order", "Order")
            screen.segments("flawed", "Topics")
    screen.draw()


if __name__ == "__main__":
    serve_view("topic", controls)
