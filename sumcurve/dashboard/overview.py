"""The Overview's controls."""

import streamlit as st

from sumcurve.dashboard.screen import Screen, serve_view

_SWITCHES = {
    "retained": ("As a share retained", "Each score divided by the score without noise."),
    "published": ("Published figures", None),
}


def controls(screen: Screen) -> None:
    def switches() -> None:
        with st.container(horizontal=True):
            for name, (label, meaning) in _SWITCHES.items():
                if name in screen.view.options:
                    screen.toggle(name, label, help=meaning)

    with screen.toolbar:
        screen.run_controls()
        if len(screen.view.options["noise"]) > 1:
            screen.select("noise", "Noise", width=220)
    screen.draw(
        switches=switches,
        lines=lambda: screen.multiselect("lines", "Systems", placeholder="Systems to draw"),
        sweep=lambda: screen.select("sweep", "Level", width=260),
        system=lambda: screen.select("system", "Slice by slice", show_label=True, width=320),
    )


if __name__ == "__main__":
    serve_view("overview", controls)
