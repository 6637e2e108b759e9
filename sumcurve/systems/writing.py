"""What local models and endpoints share: a prompt, and a way with long input."""

from abc import ABC
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from sumcurve.backends.answer import READER_VERSION, read_answer
from sumcurve.backends.prompts import (
    Messages,
    RequestFile,
    filled_messages,
    placeholders,
    read_request,
)
from sumcurve.backends.reply import Reply
from sumcurve.summary import Outcome, Summary
from sumcurve.systems.long_input import parts, pieces_of
from sumcurve.systems.system import Assignment, System
from summarizers.errors import InputError
from summarizers.parameters import Parameter

WRITING_PARAMETERS = (
    Parameter(
        "prompt", "", "A file of text, messages or a request, with {documents}.", decides=False
    ),
    Parameter("long", "truncate", "For input beyond the context.", ("truncate", "chunks")),
)
DEFAULT_PROMPT = """\
Summarize the text below in {length}.
Write plain sentences in the language of the text, the most important first.
Use only what the text says, and answer with the summary alone.

{documents}"""
TRUNCATED = "The input was longer than the model's context, so it read only the beginning."
CHUNKED = "The input was longer than the model's context, so it was summarized in parts."
_OWN_PLACEHOLDERS = ("documents", "words", "length")
_FOR_SCORING = ("reference", "references", "facts")

Fits = Callable[[Messages], bool]


class WritingSystem(System, ABC):
    @property
    def label(self) -> str:
        return str(self.values["model"]).rstrip("/").rpartition("/")[2]

    def versions(self) -> list[Any]:
        return [*super().versions(), READER_VERSION]

    def read_request(self) -> RequestFile:
        if not (name := str(self.values["prompt"])):
            return RequestFile(DEFAULT_PROMPT)
        request, label = read_request(self.workspace, name), Path(name).name
        names = placeholders(request.prompt)
        if "documents" not in names:
            raise InputError(f"The prompt {label} lacks {{documents}}, where the text is to go.")
        if forbidden := [each for each in names if each.lower() in _FOR_SCORING]:
            raise InputError(
                f"The prompt {label} has {{{forbidden[0]}}}. A system may not see the references "
                "or the facts by which it is scored."
            )
        return request

    def topic_fields(self, topic_id: str, fields: Mapping[str, str]) -> dict[str, Any]:
        offered = {"id": topic_id, **fields}
        if lacking := [name for name in self._field_names if name not in offered]:
            known = ", ".join(f"{{{name}}}" for name in [*_OWN_PLACEHOLDERS, *offered])
            raise InputError(
                f"The prompt {Path(str(self.values['prompt'])).name} has {{{lacking[0]}}}, but the "
                f"topic '{topic_id}' has no such field. It can fill {known}. "
                f"To send the braces as text, write {{ {lacking[0]} }}."
            )
        return {name: offered[name] for name in self._field_names}

    def messages(self, text: str, assignment: Assignment) -> Messages:
        """The prompt, with `text` as its documents."""
        budget = assignment.budget
        length = "1 sentence" if budget.sentences == 1 else f"{budget.sentences} sentences"
        values = {
            **self.topic_fields(assignment.topic_id, assignment.fields),
            "documents": text,
            "words": budget.rough_words,
            "length": f"about {budget.words} words" if budget.words else length,
        }
        return filled_messages(self.resolved["prompt"], values)

    def first_prompts(self, assignment: Assignment, fits: Fits) -> list[Messages]:
        texts = self._parts(pieces_of(assignment.source.documents), assignment, fits)
        return [self.messages(text, assignment) for text in texts]

    def write(
        self, assignment: Assignment, fits: Fits, ask: Callable[[Messages], Reply]
    ) -> Summary:
        """The last call gives the answer. Its tokens, time and cost are those of all the calls."""
        language, pieces = assignment.source.language, pieces_of(assignment.source.documents)
        texts = self._parts(pieces, assignment, fits)
        if not texts:
            raise InputError("There is no text to summarize.")
        seen = _share(texts, pieces)
        warnings = [CHUNKED] if len(texts) > 1 else []
        replies: list[Reply] = []
        while texts:
            drafts = []
            for text in texts:
                replies.append(reply := ask(self.messages(text, assignment)))
                summary = read_answer(reply.text, language, reply.finish_reason, text)
                warnings += summary.warnings
                if summary.outcome == Outcome.FAILED:
                    return summary
                if summary.sentences:
                    drafts.append(summary.sentences)
            if len(texts) == 1:
                break
            pieces, before = pieces_of(drafts), len(texts)
            texts = self._parts(pieces, assignment, fits)
            # Summaries that are as long as their parts would go round for ever.
            if len(texts) >= before:
                texts = texts[:1]
                seen *= _share(texts, pieces)
        if seen < 1:
            warnings.append(TRUNCATED)
        costs = [reply.cost for reply in replies if reply.cost is not None]
        return replace(
            summary,
            warnings=list(dict.fromkeys(warnings)),
            seen=seen,
            seconds=sum(reply.seconds for reply in replies),
            input_tokens=sum(reply.input_tokens for reply in replies),
            output_tokens=sum(reply.output_tokens for reply in replies),
            cost=sum(costs) if costs else None,
        )

    @cached_property
    def _field_names(self) -> list[str]:
        names = placeholders(self.resolved["prompt"])
        return [name for name in names if name not in _OWN_PLACEHOLDERS]

    def _parts(self, pieces: list[str], assignment: Assignment, fits: Fits) -> list[str]:
        found = parts(pieces, lambda text: fits(self.messages(text, assignment)))
        return list(found if self.values["long"] == "chunks" else islice(found, 1))


def _share(texts: list[str], pieces: list[str]) -> float:
    """Of the characters, white space aside."""
    if texts == ["".join(pieces).strip()]:
        return 1.0
    kept, whole = (len("".join("".join(each).split())) for each in (texts, pieces))
    return kept / whole
