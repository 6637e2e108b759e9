"""A summary outside any run."""

from pathlib import Path

from sumcurve.backends.function import DEFAULT_TIMEOUT
from sumcurve.engine.calling import run_built_in, run_plugin
from sumcurve.engine.keys import plan_system
from sumcurve.home import Home
from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.registry import OTHER_TOPICS
from summarizers.spec import parse_spec
from summarizers.text.language import language_code
from summarizers.text.source import Source


def summarize_documents(
    home: Home, documents: list[list[str]], spec: str, budget: Budget, language: str
) -> tuple[list[str], list[str]]:
    """The chosen sentences, and the system's warnings."""
    system = plan_system(home, parse_spec(spec), Path.cwd(), DEFAULT_TIMEOUT)
    if system.is_oracle:
        raise InputError(f"{system.name} needs references, so it works only within a run.")
    source = Source(documents, language_code(language))
    if system.function:
        summary = run_plugin(system, source, budget, Path.cwd(), DEFAULT_TIMEOUT)
    else:
        models = {
            p: home.models / name for p, name in system.models.items() if name != OTHER_TOPICS
        }
        summary = run_built_in(system, source, budget, models)
    return [source.sentences[index] for index in summary.indices], summary.warnings
