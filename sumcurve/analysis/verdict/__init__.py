"""The run in a few sentences, from the same tests that mark the table."""

from sumcurve.analysis.table import ResultsTable
from sumcurve.analysis.verdict.crossing import crossing
from sumcurve.analysis.verdict.finding import Finding, Mention
from sumcurve.analysis.verdict.leaders import leader, too_few_topics
from sumcurve.library.results.study import Study

__all__ = ["Finding", "Mention", "verdict"]


def verdict(study: Study, table: ResultsTable) -> list[Finding]:
    """Who leads before and after the noise, and who overtakes whom."""
    findings = [leader(study, table, column) for column in table.ends]
    if shortage := too_few_topics(table):
        findings.append(shortage)
    elif len(table.ends) > 1:
        findings.append(crossing(study, table))
    return [finding for finding in findings if finding]
