"""`llm`: a language model behind an OpenAI-compatible endpoint."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from sumcurve.backends.cache import Usage
from sumcurve.backends.component import Pace
from sumcurve.backends.endpoint import ENDPOINT_PARAMETERS, TOKENS_A_WORD, Endpoint, estimate_tokens
from sumcurve.backends.endpoint_faults import TooLong
from sumcurve.backends.reply import Reply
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
    own_parameters = (*ENDPOINT_PARAMETERS, *WRITING_PARAMETERS)

    @cached_property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.values, self.workspace.answers)

    @property
    def pace(self) -> Pace:
        return self.endpoint.pace

    @property
    def destination(self) -> str:
        return self.endpoint.destination

    def resolve(self) -> dict[str, Any]:
        self.endpoint.check()
        return super().resolve()

    def usage(self, input_words: float, summary_words: float) -> Usage:
        text, answer = input_words * TOKENS_A_WORD, summary_words * TOKENS_A_WORD
        prompt = estimate_tokens(self.resolved["prompt"])
        room = max(self._room(round(summary_words), self.endpoint.context) - prompt, 1)
        if text <= room or self.values["long"] == "truncate":
            return Usage(1, round(prompt + min(text, room)), round(answer))
        parts = math.ceil(text / room)
        calls = parts + 1
        return Usage(calls, round(calls * prompt + text + parts * answer), round(calls * answer))

    def summarize(self, assignment: Assignment) -> Summary:
        """Each input finds the context anew, so that no result depends on the order of calls."""
        context, notes = self.endpoint.context, list[str]()
        while True:
            try:
                summary = self._write_within(assignment, context)
                return replace(summary, warnings=summary.warnings + notes)
            except TooLong as too_long:
                notes = [CUT_BY_SERVER] if too_long.was_cut else notes
                if too_long.context and too_long.context < (context or math.inf):
                    context = too_long.context
                else:
                    context = int(_SHRINK * too_long.asked)

    def _write_within(self, assignment: Assignment, context: int) -> Summary:
        words = assignment.budget.rough_words
        room = self._room(words, context)

        def ask(prompt: str) -> Reply:
            return self.endpoint.ask(prompt, words, context)

        return self.write(assignment, lambda prompt: estimate_tokens(prompt) <= room, ask)

    def _room(self, words: int, context: int) -> float:
        limit = self.endpoint.token_limit(words, context)
        return _MARGIN * (context - limit) if context else math.inf
