from pathlib import Path

from sumcurve.backends.answer import WARNINGS
from sumcurve.backends.component import Workspace
from sumcurve.home import Home
from sumcurve.summary import Outcome
from sumcurve.systems.endpoint import EndpointSystem
from sumcurve.systems.local_model import LocalModelSystem
from sumcurve.systems.system import Assignment
from summarizers.budget import Budget
from summarizers.spec import parse_spec
from summarizers.text.source import Source

AT_LIMIT, EMPTY, REFUSED = (WARNINGS[Outcome(name)] for name in ("cut off", "empty", "refused"))
T5 = "google-t5/t5-small"
CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
DAYS = [f"On day {day} the river rose a little more than before." for day in range(400)]


def system(text, resolved=None):
    spec = parse_spec(text)
    kind = {"llm": EndpointSystem, "hf": LocalModelSystem}[spec.name]
    return kind(spec, Workspace(Home.current(), Path.cwd()), resolved)


def assignment(*documents, **budget):
    return Assignment(Source(documents), Budget(**budget or {"words": 20}))
