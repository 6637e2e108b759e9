"""One chat completion over HTTP, tried again while its fault may pass."""

import json
import random
import threading
import time
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from typing import Any

import httpx2

from sumcurve.backends.address import Address
from sumcurve.backends.endpoint_faults import OVERSIZED, UNREACHABLE, UNREADABLE, Fault
from sumcurve.backends.prompts import contents, estimate_tokens
from sumcurve.backends.reply import LONGEST_ANSWER, Reply, finish_outcome, message_text
from sumcurve.summary import Outcome

RETRIES = 4
RATE_LIMIT_RETRIES = 14
"""About two minutes in all, since most rate limits count by the minute."""
FIRST_WAIT = 0.5
_LONGEST_WAIT, _LONGEST_ASKED_WAIT = 15, 120
_ANSWER_SECONDS, _CONNECT_SECONDS = 300, 5


class ChatClient:
    """Threads may share it. It follows no redirect, which would send the text elsewhere."""

    def __init__(self, address: Address) -> None:
        self._address, self._url = address, httpx2.URL(address.chat_url)
        self._http = httpx2.Client(
            headers=address.headers | {"content-type": "application/json"},
            timeout=httpx2.Timeout(_ANSWER_SECONDS, connect=_CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None),
        )
        self._one_at_a_time = threading.Lock()
        self._is_crowded = False

    def complete(self, body: Mapping[str, Any], is_probe: bool = False) -> Reply | Fault:
        """A probe is tried twice at most."""
        retries = 0
        while True:
            with self._one_at_a_time if self._is_crowded else nullcontext():
                was_alone = self._is_crowded
                result = self._post(body)
            if isinstance(result, Reply) or not result.may_pass:
                return result
            self._is_crowded = self._is_crowded or result.is_crowded
            # Calls that began before the server was found crowded may take long to end.
            is_patient = result.status == 429 or (result.is_crowded and not was_alone)
            most = 1 if is_probe else RATE_LIMIT_RETRIES if is_patient else RETRIES
            if retries >= most or (result.retry_after or 0) > _LONGEST_ASKED_WAIT:
                return result
            backoff = min(FIRST_WAIT * 2**retries, _LONGEST_WAIT) * random.uniform(0.75, 1)
            time.sleep(result.retry_after or backoff)
            retries += 1

    def _post(self, body: Mapping[str, Any]) -> Reply | Fault:
        started, content = time.perf_counter(), bytearray()
        try:
            with self._http.stream("POST", self._url, content=json.dumps(body)) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > LONGEST_ANSWER:
                        size = f"{LONGEST_ANSWER // 10**6} MB"
                        return Fault(200, OVERSIZED, f"The answer is larger than {size}.")
        except httpx2.RequestError as error:
            is_unreachable = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            message = self._address.scrub_message(str(error) or type(error).__name__)
            return Fault(None, UNREACHABLE if is_unreachable else "", message)
        result = self._read(response.status_code, content, body, time.perf_counter() - started)
        if isinstance(result, Fault):
            return result._replace(retry_after=_retry_after(response.headers))
        return result

    def _read(
        self, status: int, content: bytearray, body: Mapping[str, Any], seconds: float
    ) -> Reply | Fault:
        try:
            completion = json.loads(content)
        except (ValueError, RecursionError):
            completion = httpx2.Response(status, content=bytes(content)).text
        match completion:
            case {"error": error} | [{"error": error}] | {"choices": [{"error": error}]} if error:
                return Fault.of(status, error, self._address)
            case _ if status != 200:
                return Fault.of(status, completion, self._address)
        try:
            choice = completion["choices"][0]
            text = message_text(choice["message"])
            if refusal := choice["message"].get("refusal"):
                text = text or str(refusal)
            tokens = _tokens(completion.get("usage") or {}, contents(body["messages"]), text)
        except (LookupError, AttributeError, TypeError):
            return Fault(200, UNREADABLE, "What came back is not a chat completion.")
        reason = "refusal" if refusal else str(choice.get("finish_reason") or "")
        if choice.get("error") or finish_outcome(reason) == Outcome.FAILED:
            error = choice.get("error") or f"The answer broke off, with the reason '{reason}'."
            return Fault.of(status, error, self._address)
        return Reply(self._address.scrub_answer(text), reason, *tokens, seconds)


def _tokens(usage: Mapping[str, Any], prompt: str, text: str) -> tuple[int, int]:
    """Read and written. Where the server does not count them, an estimate."""
    read, written = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    details = usage.get("prompt_tokens_details") or {}
    cached = _count(details.get("cached_tokens") or usage.get("cache_read_input_tokens"))
    # Some leave reasoning out of what was written, but not out of the total.
    if read and not cached:
        written = max(written, _count(usage.get("total_tokens")) - read)
    # Some count only the part of the prompt that was not in their cache.
    if cached:
        estimate = estimate_tokens(prompt)
        if cached > read or abs(read + cached - estimate) < abs(read - estimate) / 2:
            read += cached
    return read or estimate_tokens(prompt), written or estimate_tokens(text)


def _count(given: object) -> int:
    """Some servers send numbers as text."""
    return int(_number(given) or 0)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    milliseconds = _number(headers.get("retry-after-ms"))
    return milliseconds / 1000 if milliseconds else _number(headers.get("retry-after"))


def _number(given: object) -> float | None:
    with suppress(ValueError):
        if 0 <= (number := float(str(given))) < 10**12:
            return number
    return None
