"""Where an endpoint is, and its key. Both come from the environment and from nowhere else."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from sumcurve.errors import Halt

DEFAULT_NAME = "OPENAI"
_DEFAULT_URL = "https://api.openai.com/v1"
_HIDDEN = "[hidden]"
# Shorter keys are placeholders such as "ollama", which are also ordinary words.
_REAL_KEY_LENGTH = 8


def variable_prefix(name: str) -> str:
    return name.upper().replace("-", "_") or DEFAULT_NAME


@dataclass(frozen=True)
class Address:
    prefix: str
    url: str = field(repr=False)
    key: str = field(repr=False)

    @classmethod
    def read(cls, name: str) -> "Address":
        """A named endpoint never borrows the default one's address or key."""
        prefix = variable_prefix(name)
        url, key = (os.environ.get(f"{prefix}_{x}", "").strip() for x in ("BASE_URL", "API_KEY"))
        if not url and key and prefix == DEFAULT_NAME:
            url = _DEFAULT_URL
        if not url:
            raise Halt(
                f"Set {prefix}_BASE_URL to the endpoint's address, such as "
                f"http://localhost:11434/v1, and {prefix}_API_KEY if it needs a key."
            )
        if not _is_web_address(url):
            raise Halt(f"{prefix}_BASE_URL is not an address such as http://localhost:11434/v1.")
        if not (key.isascii() and key.isprintable()):
            raise Halt(f"{prefix}_API_KEY holds a character that no key has. Copy the key again.")
        return cls(prefix, url, key)

    @property
    def shown(self) -> str:
        """Without a user, a password or a query."""
        parts = urlsplit(self.url)
        host = parts.netloc.rpartition("@")[2]
        return self.scrub_answer(f"{parts.scheme}://{host}{parts.path.rstrip('/')}")

    def scrub_answer(self, text: str) -> str:
        for secret in self._secrets:
            if len(secret) >= _REAL_KEY_LENGTH:
                text = text.replace(secret, _HIDDEN)
        return text

    def scrub_message(self, text: str) -> str:
        text = self.scrub_answer(text)
        for secret in self._secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text)
        return re.sub(r"\b(Bearer|Basic) [\w+/=.~-]{8,}", rf"\1 {_HIDDEN}", text)

    @property
    def _secrets(self) -> list[str]:
        parts = urlsplit(self.url)
        given = [self.key, unquote(parts.password or parts.username or "")]
        given += [value for _, value in parse_qsl(parts.query)]
        forms = {form for secret in given if secret for form in (secret, quote(secret, safe=""))}
        return sorted(forms, key=len, reverse=True)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_whole = bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
    return is_whole and parts.scheme in ("http", "https")
