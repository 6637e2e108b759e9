"""`hf`: a transformers model on this machine."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

from sumcurve.backends.cache import CacheEntry
from sumcurve.backends.component import Pace, each_or_its_error
from sumcurve.backends.generation import Generator
from sumcurve.backends.local_model import LIBRARIES, open_model, resolve_model
from sumcurve.backends.reply import Reply
from sumcurve.summary import Summary
from sumcurve.systems.system import Assignment
from sumcurve.systems.writing import WRITING_PARAMETERS, WritingSystem
from sumcurve.topic import digest
from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.parameters import Parameter

_TOKENS_A_WORD = 1.5
# Lengths are sorted over this many batches at once.
_BATCHES_AT_HAND = 3


class _Request(NamedTuple):
    prompt: str
    limit: int


class LocalModelSystem(WritingSystem):
    libraries = LIBRARIES
    own_parameters = (
        Parameter("model", "", "A model on the Hugging Face Hub, or a folder."),
        Parameter("revision", "", "A branch, tag or commit on the Hub.", decides=False),
        Parameter("beams", 1, "The width of the search; 1 is greedy.", minimum=1, maximum=64),
        Parameter("max_tokens", 0, "The limit of an answer; 0 gives 1.5 for each word."),
        Parameter("context", 0, "Read at most this many tokens; 0 takes the model's limit."),
        Parameter("batch", 32, "The most inputs at once.", minimum=1, maximum=256, decides=False),
        *WRITING_PARAMETERS,
    )

    @property
    def pace(self) -> Pace:
        return Pace(threads=1, batch=_BATCHES_AT_HAND * int(self.values["batch"]))

    def resolve(self) -> dict[str, Any]:
        name, revision = str(self.values["model"]), str(self.values["revision"])
        return super().resolve() | {"model": resolve_model(name, self.workspace.folder, revision)}

    def prompt(self, text: str, budget: Budget) -> str:
        if self._generator.is_seq2seq and not self.values["prompt"]:
            return self._generator.task_prefix + " ".join(text.split())
        return super().prompt(text, budget)

    def summarize(self, assignment: Assignment) -> Summary:
        limit = self._limit(assignment.budget)

        def ask(prompt: str) -> Reply:
            def generate() -> CacheEntry:
                [reply] = self._generator.generate([self._generator.encode(prompt)], limit)
                return CacheEntry(list(reply))

            key = self._key(_Request(prompt, limit))
            return Reply(*self.workspace.answers.once(key, generate).body)

        return self.write(assignment, partial(self._fits, limit), ask)

    def summarize_all(
        self, assignments: Sequence[Assignment]
    ) -> Iterator[tuple[int, Summary | Exception]]:
        """Batches leave their replies among the answers, where `summarize` finds them."""
        waiting = {number: self._unanswered(each) for number, each in enumerate(assignments)}
        for batch in [{}, *self._batches({r for requests in waiting.values() for r in requests})]:
            # What a batch fails at, as for want of memory, is tried again one input at a time.
            with suppress(RuntimeError, IndexError):
                self._answer(batch)
            waiting = {number: requests - batch.keys() for number, requests in waiting.items()}
            for number in [number for number, requests in waiting.items() if not requests]:
                del waiting[number]
                [(_, result)] = each_or_its_error(self.summarize, [assignments[number]])
                yield number, result

    def _unanswered(self, assignment: Assignment) -> set[_Request]:
        limit, prompts = self._limit(assignment.budget), []
        # `summarize` meets the same error, and reports it.
        with suppress(InputError):
            prompts = self.first_prompts(assignment, partial(self._fits, limit))
        requests = {_Request(prompt, limit) for prompt in prompts}
        return {each for each in requests if self.workspace.answers.get(self._key(each)) is None}

    def _batches(self, requests: set[_Request]) -> Iterator[dict[_Request, list[int]]]:
        """The longest first, and like lengths together, so that little is padding."""
        tokens = {request: self._generator.encode(request.prompt) for request in sorted(requests)}
        for limit in sorted({request.limit for request in requests}):
            left = [request for request in tokens if request.limit == limit]
            left.sort(key=lambda request: -len(tokens[request]))
            while left:
                room = self._generator.batch_room(len(tokens[left[0]]) + limit)
                size = min(room, int(self.values["batch"]))
                yield {request: tokens[request] for request in left[:size]}
                del left[:size]

    def _answer(self, batch: dict[_Request, list[int]]) -> None:
        if batch:
            replies = self._generator.generate(list(batch.values()), next(iter(batch)).limit)
            for request, reply in zip(batch, replies, strict=True):
                self.workspace.answers.put(self._key(request), CacheEntry(list(reply)))

    def _key(self, request: _Request) -> str:
        return digest("hf", self.versions(), self.resolved["model"], self.values["beams"], request)

    def _limit(self, budget: Budget) -> int:
        limit = int(self.values["max_tokens"]) or math.ceil(_TOKENS_A_WORD * budget.rough_words)
        return min(limit, (self._generator.model.context or limit + 1) - 1)

    def _fits(self, limit: int, prompt: str) -> bool:
        contexts = (int(self.values["context"]), self._generator.model.context)
        context = min(filter(None, contexts), default=math.inf)
        room = context if self._generator.is_seq2seq else context - limit
        return len(self._generator.encode(prompt)) <= room

    @cached_property
    def _generator(self) -> Generator:
        name, folder = str(self.values["model"]), self.workspace.folder
        return Generator(
            open_model(name, folder, self.resolved["model"]), int(self.values["beams"])
        )
