"""`hf`: a transformers model on this machine."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from sumcurve.backends.cache import CacheEntry
from sumcurve.backends.component import Pace, each_or_its_error
from sumcurve.backends.endpoint import LIMIT_OPTIONS
from sumcurve.backends.generation import Generator
from sumcurve.backends.local_model import LIBRARIES, open_model, resolve_model
from sumcurve.backends.prompts import Messages, as_messages
from sumcurve.backends.reply import Reply
from sumcurve.summary import Summary
from sumcurve.systems.system import Assignment
from sumcurve.systems.writing import WRITING_PARAMETERS, WritingSystem
from sumcurve.topic import digest
from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.parameters import Parameter

# Enough for a model to finish, since an answer that ends at the limit counts against it.
_TOKENS_A_WORD, _SPARE_TOKENS = 2, 100
# Lengths are sorted over this many batches at once.
_BATCHES_AT_HAND = 3
_SAMPLING_OPTIONS = ("temperature", "top_p", "top_k")


class _Request(NamedTuple):
    messages: str
    """As JSON, so that requests can be sorted and put in a set."""
    limit: int
    sample: int


class LocalModelSystem(WritingSystem):
    version = 2
    libraries = LIBRARIES
    own_parameters = (
        Parameter("model", "", "A model on the Hugging Face Hub, or a folder."),
        Parameter("revision", "", "A branch, tag or commit on the Hub.", decides=False),
        Parameter("beams", 1, "The width of the search; 1 is greedy.", minimum=1, maximum=64),
        Parameter("max_tokens", 0, "The limit of an answer; 0 gives 2 for each word, plus 100."),
        Parameter("context", 0, "Read at most this many tokens; 0 takes the model's limit."),
        Parameter("batch", 32, "The most inputs at once.", minimum=1, maximum=256, decides=False),
        *WRITING_PARAMETERS,
    )

    @property
    def pace(self) -> Pace:
        return Pace(threads=1, batch=_BATCHES_AT_HAND * int(self.values["batch"]))

    @property
    def can_vary(self) -> bool:
        return bool(self._sampling)

    def resolve(self) -> dict[str, Any]:
        name, revision = str(self.values["model"]), str(self.values["revision"])
        prompt, body = self.read_request()
        given = body or {}
        options = {key: given[key] for key in given.keys() & {*_SAMPLING_OPTIONS, *LIMIT_OPTIONS}}
        if others := sorted(given.keys() - options.keys() - {"model", "stream"}):
            self.workspace.warnings.append(
                f"{self.spec.key} is a local model, and cannot apply {', '.join(others)}."
            )
        return {
            "prompt": prompt,
            "options": {"model": Path(name).name, **options},
            "model": resolve_model(name, self.workspace.folder, revision),
        }

    def probe(self) -> None:
        self._generator.encode(as_messages(self.resolved["prompt"]))

    def messages(self, text: str, assignment: Assignment) -> Messages:
        if self._generator.is_seq2seq and not self.values["prompt"]:
            return as_messages(self._generator.task_prefix + " ".join(text.split()))
        return super().messages(text, assignment)

    def summarize(self, assignment: Assignment) -> Summary:
        limit = self._limit(assignment.budget)

        def ask(messages: Messages) -> Reply:
            def generate() -> CacheEntry:
                [reply] = self._generator.generate([self._generator.encode(messages)], limit)
                return CacheEntry(list(reply))

            key = self._key(_Request(json.dumps(messages), limit, assignment.sample))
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
        requests = {_Request(json.dumps(prompt), limit, assignment.sample) for prompt in prompts}
        return {each for each in requests if self.workspace.answers.get(self._key(each)) is None}

    def _batches(self, requests: set[_Request]) -> Iterator[dict[_Request, list[int]]]:
        """The longest first, and like lengths together, so that little is padding."""
        encode = self._generator.encode
        tokens = {request: encode(json.loads(request.messages)) for request in sorted(requests)}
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
        search = self.values["beams"], self._sampling
        return digest("hf", self.versions(), self.resolved["model"], search, request)

    def _limit(self, budget: Budget) -> int:
        given = [self.values["max_tokens"], *map(self.resolved["options"].get, LIMIT_OPTIONS)]
        context = self._generator.model.context or math.inf
        if limit := next(filter(None, given), 0):
            return int(min(limit, context - 1))
        # A chat model's answer shares the context with its prompt.
        room = context - 1 if self._generator.is_seq2seq else self._context / 2
        return int(min(_TOKENS_A_WORD * budget.rough_words + _SPARE_TOKENS, room))

    def _fits(self, limit: int, messages: Messages) -> bool:
        room = self._context if self._generator.is_seq2seq else self._context - limit
        return len(self._generator.encode(messages)) <= room

    @cached_property
    def _context(self) -> float:
        contexts = (int(self.values["context"]), self._generator.model.context)
        return min(filter(None, contexts), default=math.inf)

    @cached_property
    def _sampling(self) -> dict[str, Any]:
        """As the team's request gives it. Without a temperature above 0, it never samples."""
        options = self.resolved["options"]
        if not options.get("temperature"):
            return {}
        # An endpoint draws from all tokens unless it is told otherwise; transformers, from 50.
        return {"top_k": 0} | {name: options[name] for name in options.keys() & _SAMPLING_OPTIONS}

    @cached_property
    def _generator(self) -> Generator:
        name, folder = str(self.values["model"]), self.workspace.folder
        model = open_model(name, folder, self.resolved["model"])
        return Generator(model, int(self.values["beams"]), self._sampling)
