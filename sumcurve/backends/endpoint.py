"""A model behind an OpenAI-compatible endpoint."""

import math
import threading
import uuid
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sumcurve.backends.address import Address, variable_prefix
from sumcurve.backends.answer import WARNINGS, is_provider_error
from sumcurve.backends.cache import AnswerCache, CacheEntry, Usage
from sumcurve.backends.component import Pace
from sumcurve.backends.endpoint_faults import Fault, PromptCut, TooLong
from sumcurve.backends.prices import Prices, find_prices
from sumcurve.backends.prompts import (
    TOKENS_A_WORD,
    Messages,
    Prompt,
    as_messages,
    contents,
    estimate_tokens,
)
from sumcurve.backends.reasoning import thinks_aloud, without_reasoning
from sumcurve.backends.reply import Reply
from sumcurve.errors import Halt
from sumcurve.summary import Outcome
from sumcurve.topic import digest
from summarizers.errors import InputError
from summarizers.parameters import Parameter, Value

if TYPE_CHECKING:
    from sumcurve.backends.chat_client import ChatClient

Result = TypeVar("Result")
_PRICE = "Dollars for a million {} tokens. Without it, the list price."
ENDPOINT_PARAMETERS = (
    Parameter("model", "", "The model's name at the endpoint."),
    Parameter("endpoint", "", "Read NAME_BASE_URL and NAME_API_KEY, not OPENAI_…."),
    Parameter("concurrency", 4, "The most calls at once.", minimum=1, maximum=256, decides=False),
    Parameter("temperature", 0.0, "Left out where the server refuses it.", maximum=2),
    Parameter("max_tokens", 0, "The limit of an answer, reasoning included; 0 chooses one."),
    Parameter("context", 0, "The model's context in tokens; 0 learns it from the server."),
    Parameter("price_in", -1.0, _PRICE.format("input"), minimum=0),
    Parameter("price_out", -1.0, _PRICE.format("output"), minimum=0),
)
LIMIT_OPTIONS = ("max_tokens", "max_completion_tokens")
FAILURES_IN_A_ROW = 12
"""After so many, a probe asks whether the endpoint answers anything at all."""
_SPARE_TOKENS, _REASONING_TOKENS = 1000, 8000
# No server cuts a prompt to less, other than to a round 512, so a lower count has another cause.
_SHORTEST_CUT = 1000
_PADDING_WORDS = 40
_SHOWN_CHARACTERS = 200
# A server may filter one of them. OpenAI's JSON mode needs that word in the prompt.
_PROBES = ("Say OK, in JSON if you must.", "Name a colour, in JSON.", "Give 1 + 1 as JSON.")


class Question(NamedTuple):
    messages: Messages
    words: int
    """About how long the answer should be."""
    context: int = 0
    schema: dict[str, Any] | None = None


class Endpoint:
    """Made from the values of `ENDPOINT_PARAMETERS`. Threads may share it.

    `resolved` is what `resolve` gave when the run was planned.
    """

    def __init__(
        self,
        values: Mapping[str, Value],
        answers: AnswerCache,
        resolved: Mapping[str, Any] | None = None,
    ) -> None:
        self._values, self._answers, self._planned = values, answers, resolved
        self.name, self.context = str(values["endpoint"]), int(values["context"])
        self.pace = Pace(threads=int(values["concurrency"]), batch=1)
        self._turns = _turns(variable_prefix(self.name), self.pace.threads)
        self._first_use = threading.Lock()
        self._connected: ChatClient | None = None
        # What the server has shown of itself, so that no later call need find it out again.
        self._refused_options: set[str] = set()
        self._cuts: set[int] = set()
        self._reasons = self._counts_too_few = self._has_answered = False
        self._failures, self._halt = 0, ""

    def resolve(self, body: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """What decides its answers and their cost. Raises what is known to be wrong without a call.

        `body` holds the options of a team's own request, to which nothing is added.
        """
        values = self._values
        if not (model := values["model"] or (body or {}).get("model")):
            raise InputError('Name the model, as in model=gpt-4o-mini or model="llama3.1:8b".')
        if not variable_prefix(self.name).isidentifier():
            raise InputError(
                "endpoint takes a name, not an address: endpoint=local reads the address from "
                "LOCAL_BASE_URL and the key from LOCAL_API_KEY."
            )
        given = {"temperature": values["temperature"]} if body is None else body
        # An answer is read whole, which changes none of its words.
        options = {key: given[key] for key in given if key not in ("stream", "stream_options")}
        options["model"] = str(model)
        if values["max_tokens"]:
            limit = next((name for name in LIMIT_OPTIONS if name in options), LIMIT_OPTIONS[0])
            options[limit] = values["max_tokens"]
        prices = find_prices(
            str(model), self._address.shown, float(values["price_in"]), float(values["price_out"])
        )
        return {
            "options": options,
            "is_whole_request": body is not None,
            "address": self._address.hash,
            "prices": list(prices) if prices else None,
        }

    @property
    def model(self) -> str:
        return self._resolved["options"]["model"]

    @property
    def destination(self) -> str:
        try:
            return Address.read(self.name).shown
        except Halt:
            return f"the address in {variable_prefix(self.name)}_BASE_URL"

    @cached_property
    def has_moved(self) -> bool:
        """Its address is not the one in the run's keys, so its results must not be reused."""
        return self._resolved["address"] != self._address.hash

    def ask(self, prompt: Prompt, words: int, context: int = 0, sample: int = 0) -> Reply:
        """The reply, with room for an answer of `words`. Each sample is asked for once.

        Raises `TooLong` or `PromptCut`, `Halt` if no call can succeed, or else `InputError`.
        """
        return self._ask(Question(as_messages(prompt), words, context or self.context), sample)

    def ask_for(
        self, prompt: Prompt, words: int, schema: dict[str, Any], read: Callable[[Reply], Result]
    ) -> Result:
        """What `read` finds in a reply that follows the JSON schema, if the server can see to that.

        If `read` raises `InputError`, the next call with this prompt asks the model again.
        """
        question = Question(as_messages(prompt), words, self.context, schema)
        marks = (digest("unreadable", self._key(question, attempt)) for attempt in count())
        attempt, mark = next(each for each in enumerate(marks) if not self._answers.get(each[1]))
        if attempt:
            # At temperature 0, the same words would get the same answer.
            *earlier, last = question.messages
            note = f"\n\nThis is attempt {attempt + 1}: the last answer was not as asked."
            again = [*earlier, last | {"content": contents([last]) + note}]
            question = question._replace(messages=again)
        reply = self._ask(question, attempt)
        try:
            return read(reply)
        except InputError:
            self._answers.put(mark, CacheEntry(True))
            raise

    def probe(self) -> None:
        """Raises `Halt` if no call can succeed. A model that has answered before is not asked."""
        self._refuse_a_second_server()
        if not self._answers.get(self._answered_mark(self._address.hash)):
            fault = self._probe_fault()
            if fault and fault.seems_general:
                raise Halt(fault.explain(self._address, self.model))

    def estimate(self, input_words: float, output_words: float, calls: int = 1) -> Usage:
        tokens = round(input_words * TOKENS_A_WORD), round(output_words * TOKENS_A_WORD)
        return Usage(calls, *tokens, self._cost(*tokens))

    def token_limit(self, words: int, context: int) -> int:
        limit = 2 * words + _SPARE_TOKENS
        if context:
            limit = min(limit, 2 * words + context // 8, context // 2)
        return self._own_limit or limit

    def body(self, question: Question, has_room_to_reason: bool = False) -> dict[str, Any]:
        """The request as it is sent."""
        options, refused = dict(self._resolved["options"]), self._refused_options
        body = {"model": options.pop("model"), "messages": question.messages, **options}
        if self._resolved["is_whole_request"]:
            return body
        if question.schema:
            schema = {"name": "verdict", "strict": True, "schema": question.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        limit = self.token_limit(question.words, question.context)
        # The old name goes first: a server that lacks it says so, where one that lacks the new
        # name ignores it. Those that lack it serve models that reason before they write.
        if not self._own_limit and (has_room_to_reason or "max_tokens" in refused):
            left = (question.context or math.inf) - 1.1 * estimate_tokens(question.messages)
            limit = max(limit, int(min(limit + _REASONING_TOKENS, left)))
        body["max_completion_tokens" if "max_tokens" in refused else "max_tokens"] = limit
        return {name: value for name, value in body.items() if name not in refused}

    def _ask(self, question: Question, sample: int) -> Reply:
        entry = self._answers.once(self._key(question, sample), lambda: self._answer(question))
        *fields, was_cut = entry.body
        reply = Reply(*fields)
        if was_cut:
            raise PromptCut(estimate_tokens(question.messages), reply.input_tokens)
        return reply._replace(cost=self._cost(reply.input_tokens, reply.output_tokens))

    def _key(self, question: Question, sample: int) -> str:
        server = variable_prefix(self.name), self._address.hash
        request = self._resolved["options"], self._resolved["is_whole_request"], question
        return digest("endpoint", server, request, sample)

    def _answer(self, question: Question) -> CacheEntry:
        with self._turns:
            if self._halt:
                raise Halt(self._halt)
            self._refuse_a_second_server()
            had_room = self._reasons
            result = self._call(question, had_room)
            if isinstance(result, Fault):
                raise self._error(result, question)
            if not question.schema and is_provider_error(result.text, contents(question.messages)):
                # It stays out of the cache, so that resuming the run asks again.
                self._count_spare_call(result)
                message = self._address.scrub_message(result.text)[:_SHOWN_CHARACTERS]
                raise InputError(f"{WARNINGS[Outcome.FAILED]} It began: {message}")
            self._note_answer()
            if not had_room and self._ran_out_while_reasoning(question, result):
                second = self._call(question, has_room_to_reason=True)
                if isinstance(second, Reply):
                    self._count_spare_call(result)
                    result, self._reasons = second, not second.is_cut_off
            return CacheEntry([*result, self._was_cut(question, result)], self._usage(result))

    def _call(self, question: Question, has_room_to_reason: bool = False) -> Reply | Fault:
        """Options of ours that the server refuses are left out. A team's own never are."""
        body = self.body(question, has_room_to_reason)
        result = self._client().complete(body, is_probe=contents(question.messages) in _PROBES)
        if isinstance(result, Reply) or self._resolved["is_whole_request"]:
            return result
        ours = body.keys() & {"max_tokens", "temperature", "response_format"}
        # With room to reason, it is the size of the limit that a server refuses, and not its name.
        if has_room_to_reason:
            ours.discard("max_tokens")
        if not (refused := set(filter(result.refuses, ours))):
            return result
        self._refused_options |= refused
        return self._call(question, has_room_to_reason)

    def _ran_out_while_reasoning(self, question: Question, reply: Reply) -> bool:
        """The answer ended at a limit of ours, most of which went on something else."""
        if not reply.is_cut_off:
            return False
        if self.body(question, has_room_to_reason=True) == self.body(question):
            return False
        written = without_reasoning(reply.text)
        limit = self.token_limit(question.words, question.context)
        return estimate_tokens(written) < limit / 2 or thinks_aloud(written)

    def _was_cut(self, question: Question, reply: Reply) -> bool:
        """A low count may mean a cut prompt, or a server that counts only what it had not cached.

        A longer prompt that begins otherwise tells which: only a cut leaves the count as it was.
        """
        counted, text = reply.input_tokens, contents(question.messages)
        words = len(text.split())
        is_too_low = _SHORTEST_CUT <= counted < 0.9 * words and not self._counts_too_few
        is_a_little_low = counted != words and counted < 0.85 * estimate_tokens(text)
        if not (is_too_low or (is_a_little_low and _is_a_usual_context(counted))):
            return False
        if counted not in self._cuts:
            first, *others = question.messages
            padding = " ".join([digest(text)[:8], *["and"] * _PADDING_WORDS])
            longer = [first | {"content": f"{padding}\n{contents([first])}"}, *others]
            second = self._call(question._replace(messages=longer))
            if isinstance(second, Fault):
                return False
            self._count_spare_call(second)
            if abs(second.input_tokens - counted) > _PADDING_WORDS / 4:
                self._counts_too_few = self._counts_too_few or is_too_low
                return False
            self._cuts.add(counted)
        return True

    def _error(self, fault: Fault, question: Question) -> InputError:
        if fault.is_too_long:
            limit = self.token_limit(question.words, question.context)
            return TooLong(estimate_tokens(question.messages) + limit, fault.context)
        message = fault.explain(self._address, self.model)
        self._failures += 1
        if not (fault.concerns_every_call or self._is_down(fault)):
            return InputError(message)
        self._halt = message
        return Halt(message)

    def _is_down(self, fault: Fault) -> bool:
        """Whether it answers nothing any more, as against failing on some inputs."""
        if not fault.seems_general and self._failures < FAILURES_IN_A_ROW:
            return False
        if not fault.may_pass and self._answers.get(self._answered_mark(self._address.hash)):
            return False
        return self._probe_fault() is not None and self._failures > 0

    def _probe_fault(self) -> Fault | None:
        for probe in _PROBES:
            result = self._call(Question(as_messages(probe), words=1, context=128))
            if isinstance(result, Reply):
                self._count_spare_call(result)
                self._note_answer()
                return None
            fault = result
            if not fault.may_be_a_filter:
                break
        return fault

    def _note_answer(self) -> None:
        self._failures = 0
        if not self._has_answered:
            self._has_answered = True
            self._answers.put(self._answered_mark(self._address.hash), CacheEntry(True))

    def _answered_mark(self, address_hash: str) -> str:
        return digest("has answered", address_hash, self._resolved["options"])

    def _refuse_a_second_server(self) -> None:
        """A wrong address may be mended, but one system never mixes two servers' answers."""
        if self.has_moved and self._answers.get(self._answered_mark(self._resolved["address"])):
            raise Halt(
                f"{self._address.prefix}_BASE_URL names another server than the one with which "
                f"'{self.model}' began this run. Set it back and resume, or start a new run."
            )

    def _count_spare_call(self, reply: Reply) -> None:
        """It gave no answer that is used, but it was paid for."""
        self._answers.put(uuid.uuid4().hex, CacheEntry(True, self._usage(reply)))

    def _usage(self, reply: Reply) -> Usage:
        tokens = reply.input_tokens, reply.output_tokens
        return Usage(1, *tokens, self._cost(*tokens))

    def _cost(self, input_tokens: int, output_tokens: int) -> float | None:
        prices = self._resolved["prices"]
        return Prices(*prices).cost(input_tokens, output_tokens) if prices else None

    @property
    def _own_limit(self) -> int:
        limits = (self._resolved["options"].get(name) for name in LIMIT_OPTIONS)
        return next((limit for limit in limits if isinstance(limit, int) and limit > 0), 0)

    @cached_property
    def _resolved(self) -> Mapping[str, Any]:
        return self._planned or self.resolve()

    @cached_property
    def _address(self) -> Address:
        return Address.read(self.name)

    def _client(self) -> "ChatClient":
        # Threads that race to import a library can deadlock.
        with self._first_use:
            from sumcurve.backends.chat_client import ChatClient

            self._connected = self._connected or ChatClient(self._address)
            return self._connected


def _is_a_usual_context(tokens: int) -> bool:
    """A server keeps a few tokens more or fewer than its limit."""
    nearest_power = 2 ** round(math.log2(tokens or 1))
    return (tokens > 500 and abs(tokens - nearest_power) <= 4) or 0 in (tokens % 512, tokens % 1000)


@cache
def _turns(prefix: str, concurrency: int) -> threading.Semaphore:
    """Two prompts at one endpoint share its `concurrency`, and do not double it."""
    return threading.Semaphore(concurrency)
