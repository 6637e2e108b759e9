"""What an endpoint's errors mean. Servers word them in many ways."""

import re
from typing import Any, NamedTuple

from sumcurve.backends.address import Address
from summarizers.errors import InputError

UNREACHABLE, UNREADABLE, OVERSIZED = "unreachable", "unreadable", "oversized"
"""Our own codes: no connection, no chat completion, and more than we read."""

_TOO_LONG = re.compile(
    r"context.(?:length|size|window|limit)|max.model.len|maximum model length|too many tokens"
    r"|(?:prompt|input|request) is too (?:long|large)|input token.{0,40}exceed"
    r"|`inputs` (?:tokens|must have)",
    re.IGNORECASE,
)
_CONTEXT = re.compile(
    r"(?:context.(?:length|size|window)|model length|at most|limit of|allowed|tokens >|must be <="
    r"|n_ctx)(?: is| of)?(?: only)?[ (:]*(\d[\d,]{2,})",
    re.IGNORECASE,
)
_NAMES_OPTION = {"response_format": r"response.format|json.schema|structured|grammar|guided"}
_ABOUT_SETTINGS = re.compile(
    r"\b(?:model|deployment|pinned to|parameter|argument|api.?key|permission)", re.IGNORECASE
)
_ABOUT_CONTENT = re.compile(r"filter|polic|flag|moderat|safety|block|inappropriate", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|budget_exceeded|credit balance")
_SHOWN_CHARACTERS = 300


class TooLong(InputError):
    """The server refused a prompt that does not fit the model's context."""

    def __init__(self, asked: int, context: int | None) -> None:
        super().__init__("The text is longer than the model's context.")
        self.asked = asked
        """About how many tokens the prompt and its answer would have taken."""
        self.context = context
        """In tokens, where the server told."""


class PromptCut(InputError):
    """The server answered a part of the prompt, without saying so."""

    def __init__(self, asked: int, kept: int) -> None:
        super().__init__(f"The text is too long: the server read only {kept:,} tokens of it.")
        self.asked = asked
        """About how many tokens the prompt had."""
        self.kept = kept


class Fault(NamedTuple):
    status: int | None
    """None where no answer came."""
    code: str
    message: str
    """It holds no secret and no address."""
    retry_after: float | None = None

    @classmethod
    def of(cls, status: int, error: Any, address: Address) -> "Fault":
        """From an error's JSON or text. Sent with status 200, it may give its own status."""
        fields = error if isinstance(error, dict) else {}
        said = str(fields.get("message") or fields.get("detail") or error)
        # OpenRouter passes the provider's own words on here, and llama.cpp gives its context.
        if isinstance(metadata := fields.get("metadata"), dict):
            said += f" {metadata.get('raw') or ''}"
        if "n_ctx" in fields:
            said += f" (n_ctx {fields['n_ctx']})"
        code = str(fields.get("code") or "")
        if status == 200:
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else 502
        message = " ".join(address.scrub_message(said[: 10 * _SHOWN_CHARACTERS]).split())
        return cls(status, f"{code} {fields.get('type') or ''}".strip(), message)

    @property
    def is_crowded(self) -> bool:
        """llama.cpp says this when requests that each fit its context overflow it together."""
        is_one_input = "exceed_context_size" in self.code
        return "context size has been exceeded" in self.message.lower() and not is_one_input

    @property
    def is_too_long(self) -> bool:
        says_so = bool(_TOO_LONG.search(f"{self.code} {self.message}")) and not self.is_crowded
        return self.status == 413 or (says_so and self.status in (400, 422, 500))

    @property
    def never_fits_rate(self) -> bool:
        """One request has more tokens than a minute allows, so waiting cannot help."""
        return self.status == 429 and "request too large" in self.message.lower()

    @property
    def context(self) -> int | None:
        told = _CONTEXT.search(self.message)
        return int(told[1].replace(",", "")) if told else None

    @property
    def may_pass(self) -> bool:
        """The same request may succeed a little later."""
        if self.is_too_long or self.never_fits_rate or self.concerns_every_call:
            return False
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500

    @property
    def may_be_a_filter(self) -> bool:
        """Another text may get an answer."""
        return self.status in (400, 403, 422, 451, 500, 502)

    @property
    def concerns_every_call(self) -> bool:
        has_no_credit = bool(_NO_CREDIT.search(f"{self.code} {self.message}"))
        return self.status in (401, 402, 404) or has_no_credit

    @property
    def seems_general(self) -> bool:
        """It looks like a fault of the server or the settings, and not of one input."""
        if self.concerns_every_call or self.code in (UNREACHABLE, UNREADABLE):
            return True
        if self.status in (400, 403, 422):
            said = f"{self.code} {self.message}"
            return bool(_ABOUT_SETTINGS.search(said)) and not _ABOUT_CONTENT.search(said)
        return self.status in (301, 302, 307, 308, 405, 429) and not self.never_fits_rate

    def refuses(self, option: str) -> bool:
        names_it = re.search(_NAMES_OPTION.get(option, option), self.message, re.IGNORECASE)
        return self.status in (400, 422) and bool(names_it) and not self.is_too_long

    def explain(self, address: Address, model: str) -> str:
        prefix = address.prefix
        server = f"The server at {prefix}_BASE_URL"
        match self.status:
            case None:
                cause = f"No answer came from the server at {prefix}_BASE_URL. Check both."
            case 401 if not address.key:
                cause = f"{server} needs a key (401). Set {prefix}_API_KEY."
            case 401:
                cause = f"{server} refused the key (401). Check {prefix}_API_KEY."
            case 403:
                cause = f"{server} denied access (403)."
            case 404:
                cause = (
                    f"{server} does not know the model '{model}' (404). Check its name, "
                    "and the address, which usually ends in /v1."
                )
            case 402 | 429:
                cause = f"{server} is over its rate limit or quota ({self.status})."
            case _:
                cause = f"{server} failed to answer for the model '{model}' ({self.status})."
        return f"{cause} The error was: {self.message[:_SHOWN_CHARACTERS]}"
