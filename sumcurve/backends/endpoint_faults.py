"""What an endpoint's errors mean. Servers word them in many ways."""

import re
from typing import NamedTuple

from sumcurve.backends.address import Address
from summarizers.errors import InputError

_TOO_LONG = re.compile(
    r"context.(?:length|size|window|limit)|max.model.len|maximum model length|too many tokens"
    r"|(?:prompt|input|request) is too (?:long|large)|input token.{0,40}exceed"
    r"|`inputs` (?:tokens|must have)",
    re.IGNORECASE,
)
_CONTEXT = re.compile(
    r"(?:context.(?:length|size|window)|model length|at most|limit of|allowed|tokens >|must be <=)"
    r"(?: is| of)?(?: only)?[ (:]*(\d[\d,]{2,})",
    re.IGNORECASE,
)
_SHOWN_CHARACTERS = 300


class TooLong(InputError):
    """The prompt does not fit the model's context."""

    def __init__(self, asked: int, context: int | None, was_cut: bool = False) -> None:
        super().__init__("The text is longer than the model's context.")
        self.asked = asked
        """About how many tokens the prompt and its answer would have taken."""
        self.context = context
        """In tokens, where the server told."""
        self.was_cut = was_cut
        """The server did not refuse, but answered a part of the prompt."""


class Fault(NamedTuple):
    status: int | None
    """None where no answer came."""
    code: str
    message: str
    """It holds no secret."""

    @classmethod
    def of(cls, error: Exception, address: Address) -> "Fault":
        body = getattr(error, "body", None)
        if isinstance(body, dict):
            body = body.get("message") or body.get("detail") or body
        said = address.scrub_message(str(body or error.__cause__ or error))
        code = str(getattr(error, "code", None) or "")
        return cls(getattr(error, "status_code", None), code, " ".join(said.split()))

    @property
    def is_too_long(self) -> bool:
        says_so = bool(_TOO_LONG.search(f"{self.code} {self.message}"))
        return self.status == 413 or (says_so and self.status in (400, 422, 500))

    @property
    def context(self) -> int | None:
        told = _CONTEXT.search(self.message)
        return int(told[1].replace(",", "")) if told else None

    @property
    def concerns_every_call(self) -> bool:
        return self.status in (401, 402, 404) or self.code == "insufficient_quota"

    def refuses(self, option: str) -> bool:
        return self.status in (400, 422) and option in self.message

    def explain(self, address: Address, model: str) -> str:
        where, prefix = address.shown, address.prefix
        match self.status:
            case None:
                cause = f"No answer came from {where}. Check the server and {prefix}_BASE_URL."
            case 401 if not address.key:
                cause = f"{where} needs a key (401). Set {prefix}_API_KEY."
            case 401:
                cause = f"{where} refused the key (401). Check {prefix}_API_KEY."
            case 403:
                cause = f"{where} denied access (403). Check what {prefix}_API_KEY may use."
            case 404:
                cause = (
                    f"{where} does not know the model '{model}' (404). Check its name, "
                    f"and {prefix}_BASE_URL, which usually ends in /v1."
                )
            case 402 | 429:
                cause = f"{where} is over its rate limit or quota ({self.status})."
            case _:
                cause = f"{where} failed to answer for the model '{model}' ({self.status})."
        return f"{cause} The error was: {self.message[:_SHOWN_CHARACTERS]}"
