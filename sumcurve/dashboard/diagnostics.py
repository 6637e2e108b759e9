"""The controls of Diagnostics."""

from sumcurve.dashboard.screen import Screen, serve_view


def controls(screen: Screen) -> None:
    with screen.toolbar:
        screen.run_controls()
        if len(screen.view.options["level"]) > 1:
            screen.select("level", "Noise", resets=["noise"], width=260)
    screen.draw(
        lines=lambda: screen.multiselect("lines", "Systems"),
        sweep=lambda: screen.select("sweep", "Level of the sweep", width=260),
    )


if __name__ == "__main__":
    serve_view("diagnostics", controls)
