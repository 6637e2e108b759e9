"""A summary outside any run."""

from contextlib import closing

from sumcurve.backends.answer import WARNINGS
from sumcurve.backends.component import Workspace
from sumcurve.home import Home
from sumcurve.summary import Outcome
from sumcurve.systems.registry import system_kind
from sumcurve.systems.running import summaries_of
from sumcurve.systems.system import Assignment
from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.model_files import verify_model
from summarizers.registry import OTHER_TOPICS
from summarizers.spec import parse_spec
from summarizers.text.language import language_code
from summarizers.text.source import Source


def summarize_documents(
    home: Home, documents: list[list[str]], typed: str, budget: Budget, language: str
) -> tuple[list[str], list[str]]:
    """The summary's sentences, and the system's warnings."""
    spec = parse_spec(typed)
    with closing(Workspace(home)) as workspace:
        system = system_kind(spec.name)(spec, workspace)
        if system.is_oracle:
            raise InputError(f"{spec.name} needs references, so it works only within a run.")
        trained = system.trained_models.items()
        models = {key: home.models / name for key, name in trained if name != OTHER_TOPICS}
        for folder in models.values():
            verify_model(folder)
        assignment = Assignment(Source(documents, language_code(language)), budget, models)
        ((_, summary),) = summaries_of(system, [assignment])
    if isinstance(summary, Exception):
        raise summary
    if not summary.sentences and summary.outcome != Outcome.ANSWERED:
        raise InputError(WARNINGS[summary.outcome])
    return summary.sentences, summary.warnings
