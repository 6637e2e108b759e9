"""What local models and endpoints share: a prompt, and a way with long input."""

from abc import ABC
from collections.abc import Callable
from itertools import islice
from typing import Any

from sumcurve.backends.prompts import fill, read_prompt
from sumcurve.backends.reply import EMPTY, Reply
from sumcurve.summary import Summary
from sumcurve.systems.long_input import Fits, parts, pieces_of
from sumcurve.systems.system import Assignment, System
from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.parameters import Parameter
from summarizers.text.written import written_sentences

WRITING_PARAMETERS = (
    Parameter("prompt", "", "A file with {documents} and {words}.", decides=False),
    Parameter("long", "truncate", "For input beyond the context.", ("truncate", "chunks")),
)
DEFAULT_PROMPT = """\
Summarize the text below in {length}.
Write plain sentences in the language of the text, the most important first.
Use only what the text says, and answer with the summary alone.

{documents}"""
TRUNCATED = "The input was longer than the model's context, so it read only the beginning."
CHUNKED = "The input was longer than the model's context, so it was summarized in parts."


class WritingSystem(System, ABC):
    @property
    def label(self) -> str:
        return str(self.values["model"]).rstrip("/").rpartition("/")[2]

    def resolve(self) -> dict[str, Any]:
        if not (name := str(self.values["prompt"])):
            return {"prompt": DEFAULT_PROMPT}
        prompt = read_prompt(self.workspace, name, ("documents", "words"))
        if "{documents}" not in prompt:
            raise InputError(f"The prompt {name} lacks {{documents}}, where the text is to go.")
        return {"prompt": prompt}

    def prompt(self, text: str, budget: Budget) -> str:
        values = {"documents": text, "words": budget.rough_words}
        if not self.values["prompt"]:
            sentences = f"{budget.sentences} sentence{'s' * (budget.sentences != 1)}"
            values["length"] = f"about {budget.words} words" if budget.words else sentences
        return fill(self.resolved["prompt"], **values)

    def first_prompts(self, assignment: Assignment, fits: Fits) -> list[str]:
        texts = self._parts(pieces_of(assignment.source.documents), assignment.budget, fits)
        return [self.prompt(text, assignment.budget) for text in texts]

    def write(self, assignment: Assignment, fits: Fits, ask: Callable[[str], Reply]) -> Summary:
        """`fits` and `ask` take a whole prompt."""
        budget, language = assignment.budget, assignment.source.language
        pieces = pieces_of(assignment.source.documents)
        texts = self._parts(pieces, budget, fits)
        if not texts:
            raise InputError("There is no text to summarize.")
        seen, warnings = _share(texts, pieces), [CHUNKED] * (len(texts) > 1)
        replies: list[Reply] = []
        drafts: list[list[str]] = []
        while texts:
            replies += (latest := [ask(self.prompt(text, budget)) for text in texts])
            drafts = [s for reply in latest if (s := written_sentences(reply.text, language))]
            if len(texts) == 1:
                break
            pieces, before = pieces_of(drafts), len(texts)
            texts = self._parts(pieces, budget, fits)
            # Summaries that are as long as their parts would go round for ever.
            if len(texts) >= before:
                texts = texts[:1]
                seen *= _share(texts, pieces)
        warnings += [TRUNCATED] * (seen < 1) + [flaw for reply in replies for flaw in reply.flaws]
        if not drafts and not replies[-1].flaws:
            warnings.append(EMPTY)
        return Summary(
            drafts[0] if drafts else [],
            warnings=list(dict.fromkeys(warnings)),
            seen=seen,
            answer=replies[-1].text,
            input_tokens=sum(reply.input_tokens for reply in replies),
            output_tokens=sum(reply.output_tokens for reply in replies),
        )

    def _parts(self, pieces: list[str], budget: Budget, fits: Fits) -> list[str]:
        found = parts(pieces, lambda text: fits(self.prompt(text, budget)))
        return list(found if self.values["long"] == "chunks" else islice(found, 1))


def _share(texts: list[str], pieces: list[str]) -> float:
    """Of the characters, white space aside."""
    kept, whole = (len("".join("".join(each).split())) for each in (texts, pieces))
    return kept / whole
