"""`llm`: a language model behind an OpenAI-compatible endpoint."""

import math
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from sumcurve.backends.cache import Usage
from sumcurve.backends.component import Pace
from sumcurve.backends.endpoint import ENDPOINT_PARAMETERS, Endpoint, Question
from sumcurve.backends.endpoint_faults import PromptCut, TooLong
from sumcurve.backends.prompts import TOKENS_A_WORD, Messages, estimate_tokens
from sumcurve.summary import Summary
from sumcurve.systems.system import Assignment
from sumcurve.systems.writing import WRITING_PARAMETERS, WritingSystem

CUT_BY_SERVER = (
    "The server cut long input without saying so, and was asked again with less. "
    "Setting context=TOKENS saves those calls."
)
# The server's tokenizer is unknown, so a prompt's size is an estimate and needs a margin.
_MARGIN = 0.9
_SHRINK = 0.7


class EndpointSystem(WritingSystem):
    version = 2
    own_parameters = (*ENDPOINT_PARAMETERS, *WRITING_PARAMETERS)

    @cached_property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.values, self.workspace.answers, self.resolved)

    @property
    def label(self) -> str:
        return self.endpoint.model.rstrip("/").rpartition("/")[2]

    @property
    def pace(self) -> Pace:
        return self.endpoint.pace

    @property
    def destination(self) -> str:
        return self.endpoint.destination

    @property
    def is_as_planned(self) -> bool:
        return not self.endpoint.has_moved

    @property
    def can_vary(self) -> bool:
        """Hosted models vary even at temperature 0, and some servers ignore that option."""
        return True

    def resolve(self) -> dict[str, Any]:
        prompt, body = self.read_request()
        if body is not None and "temperature" in self.spec.settings:
            body["temperature"] = self.values["temperature"]
        return {"prompt": prompt, **Endpoint(self.values, self.workspace.answers).resolve(body)}

    def probe(self) -> None:
        self.endpoint.probe()

    def usage(self, input_words: float, summary_words: float) -> Usage:
        prompt = estimate_tokens(self.resolved["prompt"]) / TOKENS_A_WORD
        tokens = self._room(round(summary_words), self.endpoint.context)
        room = max(tokens / TOKENS_A_WORD - prompt, 1)
        if input_words <= room or self.values["long"] == "truncate":
            return self.endpoint.estimate(prompt + min(input_words, room), summary_words)
        parts = math.ceil(input_words / room)
        read = (parts + 1) * prompt + input_words + parts * summary_words
        return self.endpoint.estimate(read, (parts + 1) * summary_words, calls=parts + 1)

    def first_request(self, assignment: Assignment) -> dict[str, Any]:
        words, context = assignment.budget.rough_words, self.endpoint.context
        first, *_ = self.first_prompts(assignment, partial(_fits, self._room(words, context)))
        return self.endpoint.body(Question(first, words, context))

    def summarize(self, assignment: Assignment) -> Summary:
        """Each input finds the context anew, so that no result depends on the order of calls."""
        words, context = assignment.budget.rough_words, self.endpoint.context
        room, notes = self._room(words, context), list[str]()
        while True:
            ask = partial(self.endpoint.ask, words=words, context=context, sample=assignment.sample)
            try:
                summary = self.write(assignment, partial(_fits, room), ask)
                return replace(summary, warnings=summary.warnings + notes)
            except TooLong as refusal:
                if refusal.context and refusal.context < (context or math.inf):
                    context = refusal.context
                else:
                    context = int(_SHRINK * refusal.asked)
                room = min(room, self._room(words, context))
            except PromptCut as cut:
                notes = [CUT_BY_SERVER]
                # Ollama keeps half its context, and others all of it. The answer keeps its room.
                rooms = self._room(words, 2 * cut.kept), _MARGIN * cut.kept
                fitting = (each for each in rooms if each < min(room, _MARGIN * cut.asked))
                room = max(fitting, default=_SHRINK * cut.asked)

    def _room(self, words: int, context: int) -> float:
        """For the prompt, in tokens."""
        limit = self.endpoint.token_limit(words, context)
        return _MARGIN * (context - limit) if context else math.inf


def _fits(room: float, messages: Messages) -> bool:
    return room == math.inf or estimate_tokens(messages) <= room
