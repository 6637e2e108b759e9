"""Where an endpoint is, and its key. Both come from the environment and from nowhere else."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from sumcurve.errors import Halt
from sumcurve.topic import digest

_DEFAULT_PREFIX = "OPENAI"
_DEFAULT_URL = "https://api.openai.com/v1"
_HIDDEN = "[hidden]"
# Shorter keys are placeholders such as "ollama", which are also ordinary words.
_REAL_KEY_LENGTH = 8
_CREDENTIAL = re.compile(r"key|token|secret|sig|code|pass|auth", re.IGNORECASE)
_AZURE_VERSION = "api-version"
_HEADER_VARIABLES = {"ORG_ID": "openai-organization", "PROJECT_ID": "openai-project"}


def variable_prefix(name: str) -> str:
    return name.upper().replace("-", "_") or _DEFAULT_PREFIX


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
        if not url and key and prefix == _DEFAULT_PREFIX:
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
        """Without a user, a password or a query. It is printed, and never stored."""
        parts = urlsplit(self.url)
        host = parts.netloc.rpartition("@")[2]
        return self.scrub_answer(f"{parts.scheme}://{host}{parts.path.rstrip('/')}")

    @property
    def hash(self) -> str:
        """It tells two servers apart, and stays the same when a credential changes."""
        query = [(name, value) for name, value in self._query if not _CREDENTIAL.search(name)]
        return digest(self.shown, query)

    @property
    def chat_url(self) -> str:
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return parts._replace(path=f"{path}/chat/completions").geturl()

    @property
    def headers(self) -> dict[str, str]:
        """From the variables that OpenAI's own client reads, under this endpoint's prefix."""
        headers = {"authorization": f"Bearer {self.key or 'none'}"}
        if _AZURE_VERSION in dict(self._query):
            headers["api-key"] = self.key
        for variable, header in _HEADER_VARIABLES.items():
            if value := os.environ.get(f"{self.prefix}_{variable}"):
                headers[header] = value
        return headers | self._custom_headers

    def scrub_answer(self, text: str) -> str:
        for secret in self._secrets:
            if len(secret) >= _REAL_KEY_LENGTH:
                text = text.replace(secret, _HIDDEN)
        return text

    def scrub_message(self, text: str) -> str:
        """An error is stored and shared, so it holds neither a secret nor any address."""
        text = re.sub(r"https?://[^\s\"'<>]+", _HIDDEN, self.scrub_answer(text))
        parts = urlsplit(self.url)
        for secret in [*self._secrets, parts.netloc.rpartition("@")[2], parts.hostname or ""]:
            text = re.sub(rf"(?i)(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text)
        return re.sub(r"\b(Bearer|Basic) [\w+/=.~-]{8,}", rf"\1 {_HIDDEN}", text)

    @property
    def _query(self) -> list[tuple[str, str]]:
        return parse_qsl(urlsplit(self.url).query)

    @property
    def _custom_headers(self) -> dict[str, str]:
        lines = os.environ.get(f"{self.prefix}_CUSTOM_HEADERS", "").splitlines()
        pairs = (line.partition(":") for line in lines)
        return {name.strip().lower(): value.strip() for name, colon, value in pairs if colon}

    @property
    def _secrets(self) -> list[str]:
        parts = urlsplit(self.url)
        given = [self.key, unquote(parts.password or parts.username or "")]
        given += [value for name, value in self._query if name != _AZURE_VERSION]
        given += [value for name, value in self._custom_headers.items() if _CREDENTIAL.search(name)]
        forms = {form for secret in given if secret for form in (secret, quote(secret, safe=""))}
        return sorted(forms, key=len, reverse=True)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_whole = bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
    return is_whole and parts.scheme in ("http", "https")
