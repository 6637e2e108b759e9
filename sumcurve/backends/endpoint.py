"""A model behind an OpenAI-compatible endpoint."""

import math
import os
import threading
import uuid
from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from sumcurve.backends.address import DEFAULT_NAME, Address, variable_prefix
from sumcurve.backends.cache import AnswerCache, CacheEntry, Usage
from sumcurve.backends.component import Pace
from sumcurve.backends.endpoint_faults import Fault, TooLong
from sumcurve.backends.reply import Reply
from sumcurve.errors import Halt
from sumcurve.topic import digest
from summarizers.errors import InputError
from summarizers.parameters import Parameter, Value

if TYPE_CHECKING:
    from openai import OpenAI

ENDPOINT_PARAMETERS = (
    Parameter("model", "", "The model's name at the endpoint."),
    Parameter("endpoint", "", "Read NAME_BASE_URL and NAME_API_KEY, not OPENAI_…."),
    Parameter("concurrency", 4, "The most calls at once.", minimum=1, maximum=256, decides=False),
    Parameter("temperature", 0.0, "Left out where the server refuses it.", maximum=2),
    Parameter("max_tokens", 0, "The limit of an answer, reasoning included; 0 chooses one."),
    Parameter("context", 0, "The model's context in tokens; 0 learns it from the server."),
)
RETRIES = 4
TOKENS_A_WORD = 1.35
_ANSWER_SECONDS, _CONNECT_SECONDS = 300, 5
_BYTES_A_TOKEN = 4
_SPARE_TOKENS, _REASONING_TOKENS = 1000, 8000
# No server's context is smaller, so a lower count is not that of a cut prompt.
_SMALLEST_CONTEXT = 256
_FIRST_USE = threading.Lock()


class Endpoint:
    """Made from the values of `ENDPOINT_PARAMETERS`. Threads may share it."""

    def __init__(self, values: Mapping[str, Value], answers: AnswerCache) -> None:
        self.model, self.name = str(values["model"]), str(values["endpoint"])
        self.context, self._max_tokens = int(values["context"]), int(values["max_tokens"])
        self.pace = Pace(threads=int(values["concurrency"]), batch=1)
        self._temperature, self._answers = values["temperature"], answers
        self._turns = _turns(variable_prefix(self.name), self.pace.threads)
        self._refused_options: set[str] = set()
        self._halt = ""

    def check(self) -> None:
        """Raises what can be known to be wrong without a call."""
        if not self.model:
            raise InputError('Name the model, as in model=gpt-4o-mini or model="llama3.1:8b".')
        if not variable_prefix(self.name).isidentifier():
            raise InputError(
                "endpoint takes a name, not an address: endpoint=local reads the address from "
                "LOCAL_BASE_URL and the key from LOCAL_API_KEY."
            )
        Address.read(self.name)

    @property
    def destination(self) -> str:
        try:
            return Address.read(self.name).shown
        except Halt:
            return f"the address in {variable_prefix(self.name)}_BASE_URL"

    def ask(self, prompt: str, words: int, context: int = 0) -> Reply:
        """The reply to one message, with room for an answer of `words`.

        Raises `TooLong`, `Halt` if no call can succeed, or `InputError` if only this one fails.
        """
        context = context or self.context
        settings = (self._temperature, self._max_tokens, words, context)
        # The address is left out, so that answers outlive a server's move.
        key = digest("endpoint", variable_prefix(self.name), self.model, settings, prompt)
        reply = Reply(*self._answers.once(key, lambda: self._answer(prompt, words, context)).body)
        # A word is at least one token, so a server that counts fewer has dropped some.
        if _SMALLEST_CONTEXT <= reply.input_tokens < 0.9 * len(prompt.split()):
            raise TooLong(self._size(prompt, words, context), reply.input_tokens, was_cut=True)
        return reply

    def token_limit(self, words: int, context: int) -> int:
        limit = 2 * words + _SPARE_TOKENS
        if context:
            limit = min(limit, 2 * words + context // 8, context // 2)
        return self._max_tokens or limit

    def _size(self, prompt: str, words: int, context: int) -> int:
        return estimate_tokens(prompt) + self.token_limit(words, context)

    def _answer(self, prompt: str, words: int, context: int) -> CacheEntry:
        with self._turns:
            if self._halt:
                raise Halt(self._halt)
            outcome = self._call(self._connect(), prompt, words, context)
            if isinstance(outcome, CacheEntry):
                return outcome
            if outcome.is_too_long:
                raise TooLong(self._size(prompt, words, context), outcome.context)
            message = outcome.explain(self._address, self.model)
            if outcome.concerns_every_call or not self._answers_at_all():
                self._halt = message
                raise Halt(message)
            raise InputError(message)

    def _answers_at_all(self) -> bool:
        """One tiny call tells a broken endpoint from an input that it cannot take."""
        outcome = self._call(self._connect().with_options(max_retries=1), "Say OK.", 1, 128)
        if isinstance(outcome, CacheEntry):
            self._answers.put(uuid.uuid4().hex, outcome)
        return isinstance(outcome, CacheEntry)

    def _call(self, client: "OpenAI", prompt: str, words: int, context: int) -> CacheEntry | Fault:
        from openai import APIError

        options = self._options(words, context)
        try:
            completion = client.chat.completions.create(
                model=self.model, messages=[{"role": "user", "content": prompt}], **options
            )
            return self._read(completion, prompt)
        except APIError as error:
            fault = Fault.of(error, self._address)
        except (ValueError, LookupError, AttributeError, TypeError):
            return Fault(200, "", "What came back is not a chat completion.")
        refused = {name for name in ("max_tokens", "temperature") if fault.refuses(name)}
        if fault.is_too_long or not refused & options.keys():
            return fault
        self._refused_options |= refused
        return self._call(client, prompt, words, context)

    def _options(self, words: int, context: int) -> dict[str, Any]:
        limit = self.token_limit(words, context)
        # The old name goes first: a server that lacks it says so, where one that lacks the new
        # name ignores it. Those that lack it serve models that reason before they write.
        options: dict[str, Any] = {"max_tokens": limit}
        if "max_tokens" in self._refused_options:
            reasoning = 0 if self._max_tokens else min(_REASONING_TOKENS, context // 8 or math.inf)
            options = {"max_completion_tokens": limit + reasoning}
        if "temperature" not in self._refused_options:
            options["temperature"] = self._temperature
        return options

    def _read(self, completion: Any, prompt: str) -> CacheEntry:
        choice, usage = completion.choices[0], completion.usage
        written = choice.message.content or ""
        if isinstance(written, list):
            written = "".join(part["text"] for part in written if part["type"] == "text")
        tokens = (
            getattr(usage, "prompt_tokens", None) or estimate_tokens(prompt),
            getattr(usage, "completion_tokens", None) or estimate_tokens(written),
        )
        reply = Reply.of(
            self._address.scrub_answer(written),
            tokens,
            at_limit=choice.finish_reason == "length",
            refused=bool(choice.message.refusal) or choice.finish_reason == "content_filter",
        )
        return CacheEntry(list(reply), Usage(1, *tokens))

    @cached_property
    def _address(self) -> Address:
        return Address.read(self.name)

    def _connect(self) -> "OpenAI":
        # The library imports its parts on first use, and threads that race to do so can deadlock.
        with _FIRST_USE:
            _ = self._client.chat.completions
            return self._client

    @cached_property
    def _client(self) -> "OpenAI":
        from openai import OpenAI, Timeout, omit

        headers: dict[str, Any] = {}
        if self._address.prefix != DEFAULT_NAME:
            # The client fills these from OPENAI_ variables, which are meant for another server.
            lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
            names = ["OpenAI-Organization", "OpenAI-Project", *(x.split(":")[0] for x in lines)]
            headers = {name.strip(): omit for name in names}
            headers["Authorization"] = f"Bearer {self._address.key or 'none'}"
        return OpenAI(
            base_url=self._address.url,
            api_key=self._address.key or "none",
            default_headers=headers,
            max_retries=RETRIES,
            timeout=Timeout(_ANSWER_SECONDS, connect=_CONNECT_SECONDS),
        )


def estimate_tokens(text: str) -> int:
    return max(math.ceil(len(text.encode(errors="replace")) / _BYTES_A_TOKEN), len(text.split()))


@cache
def _turns(prefix: str, concurrency: int) -> threading.Semaphore:
    """Two prompts at one endpoint share its `concurrency`, and do not double it."""
    return threading.Semaphore(concurrency)
