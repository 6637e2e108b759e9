"""The views that notes pinned under schemas 1 and 2, as today's pages name them."""

import re
from collections.abc import Collection, Mapping

Parameters = dict[str, list[str]]
_ORIGINAL = "none"
_SENTENCE = re.compile(r"(\d{1,4})-(clean|noisy)-(\d+)")


def upgrade_link(
    page: str,
    view: Mapping[str, list[str]],
    systems: Mapping[str, Collection[str]] | None = None,
) -> tuple[str, Parameters]:
    """`systems` has each run's, by its id as text. Without it, every run is taken to have all."""
    new = {("field" if name == "measure" else name): list(values) for name, values in view.items()}
    match page:
        case "overview":
            new.pop("level", None)
        case "topic":
            _topic(new)
        case "compare":
            _compare(new)
        case "side_by_side":
            _side_by_side(new, systems or {})
            page = "compare"
        case "agreement":
            page = "votes"
    return page, {name: values for name, values in new.items() if values}


def _topic(view: Parameters) -> None:
    """It showed each system on the original, and beside that under the noise."""
    run, level = _last(view.get("run")), _last(view.get("at")) or _ORIGINAL
    view["side"] = [f"{run}:{system}" for system in view.pop("system", []) if system]
    view["at"] = list(dict.fromkeys([_ORIGINAL, level]))
    if chosen := _SENTENCE.fullmatch(_last(view.pop("sentence", None))):
        column = (int(chosen[1]) - 1) * len(view["at"]) + (2 if chosen[2] == "noisy" else 1)
        view["sentence"] = [f"{column}-{chosen[3]}"]
    if view.get("order") != ["score"]:
        view.pop("order", None)
    for name in [name for name in view if re.fullmatch(r"step\d+", name)]:
        del view[name]


def _compare(view: Parameters) -> None:
    run = _last(view.get("run"))
    other = _last(view.pop("other", None)) or run
    a, b = _last(view.pop("a", None)), _last(view.pop("b", None))
    view["against"] = [f"{other}:{b}"] if b else []
    view["side"] = list(dict.fromkeys([*([f"{run}:{a}"] if a else []), *view["against"]]))
    for name in ("lines", "gate", "noise"):
        view.pop(name, None)


def _side_by_side(view: Parameters, systems: Mapping[str, Collection[str]]) -> None:
    """It drew some systems of several runs, and tested one system against one of the runs."""
    runs = dict.fromkeys(filter(None, [*view.get("run", []), *view.pop("runs", [])]))
    system, other = _last(view.pop("system", None)), _last(view.pop("other", None))
    shown = dict.fromkeys(filter(None, [system, *view.pop("lines", [])]))
    view["side"] = [
        f"{run}:{each}" for each in shown for run in runs if each in systems.get(run, [each])
    ]
    view["against"] = [key for key in view["side"] if key == f"{other}:{system}"]
    view.pop("noise", None)


def _last(values: list[str] | None) -> str:
    return values[-1] if values else ""
