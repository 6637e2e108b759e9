"""The one reader of answers, for endpoints, local models, functions and imports."""

from sumcurve.backends.reply import _REFUSAL
from sumcurve.summary import Outcome, Summary
from summarizers.text.written import written_sentences

WARNINGS = {
    Outcome.EMPTY: "The answer was empty.",
    Outcome.REFUSED: "The model refused to answer.",
    Outcome.CUT_OFF: "The answer ended at the token limit. A higher max_tokens gives it more room.",
    Outcome.MALFORMED: "The answer began as JSON but was not valid JSON.",
}
_AT_TOKEN_LIMIT = {"length", "max_tokens", "max_output_tokens", "model_length"}
_REFUSED = {"content_filter", "refusal", "safety"}


def read_answer(text: str, language: str = "en", finish_reason: str = "") -> Summary:
    """The summary in what a system returned, with the answer itself and its outcome.

    `finish_reason` is the provider's own word for why the answer ended, such as "length".
    """
    warnings: list[str] = []
    sentences = written_sentences(text, language, warnings.append)
    if finish_reason.lower() in _REFUSED or (sentences and _REFUSAL.match(sentences[0])):
        outcome, sentences = Outcome.REFUSED, []
    elif finish_reason.lower() in _AT_TOKEN_LIMIT:
        outcome = Outcome.CUT_OFF
    else:
        outcome = Outcome.ANSWERED if sentences else Outcome.EMPTY
    if outcome in WARNINGS:
        warnings.append(WARNINGS[outcome])
    return Summary(sentences, warnings=warnings, answer=text, outcome=outcome)
