"""The records of a format-1 bundle in today's form. No other code knows that format."""

from typing import Any

from store.migrations.links import upgrade_link
from store.migrations.old_runs import outcome_of, upgraded_plan
from sumcurve.library.bundles.records import THIS_RUN

_RUN_PARAMETERS = ("run", "other", "runs", "baseline")
_UNKNOWN = dict.fromkeys(["answer", "input_tokens", "output_tokens", "cost"])


class Upgrade:
    """Call it on each record in turn."""

    def __init__(self) -> None:
        self._systems: list[str] = []

    def __call__(self, old: dict[str, Any]) -> dict[str, Any]:
        match old["kind"]:
            case "run":
                plan = upgraded_plan(old["plan"])
                self._systems = [*(each["spec"] for each in plan["systems"]), *old["imported"]]
                return old | {"plan": plan}
            case "topic":
                return old | {"facts": []}
            case "condition":
                summaries = {name: _summary(each) for name, each in old["summaries"].items()}
                return old | {"sample": 0, "summaries": summaries}
            case "note":
                return self._note(old)
        return old

    def _note(self, old: dict[str, Any]) -> dict[str, Any]:
        ids = {
            name: [str(THIS_RUN) if value == "this" else value for value in values]
            for name, values in old["view"].items()
            if name in _RUN_PARAMETERS
        }
        page, view = upgrade_link(old["page"], old["view"] | ids, {str(THIS_RUN): self._systems})
        return old | {"page": page, "view": view}


def _summary(old: dict[str, Any]) -> dict[str, Any]:
    return old | _UNKNOWN | {"outcome": outcome_of(old["text"], old["error"], old["warnings"])}
