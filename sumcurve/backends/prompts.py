"""Prompt files and their placeholders. A prompt is text, or a list of chat messages."""

import json
import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from store.records import storable
from sumcurve.backends.component import Workspace
from sumcurve.backends.reply import content_text
from sumcurve.corpora.disk.typed import read_typed
from summarizers.errors import InputError

Messages = list[dict[str, Any]]
Prompt = str | Messages

# Template languages double the braces, and allow spaces inside them.
_PLACEHOLDER = re.compile(r"\{(\{ *)?(?P<name>[^\W\d][\w.-]*(?: [\w.-]+)*)(?(1) *\})\}")
# What only a template language could fill: {% if %}, {{#each}}, {{ name | upper }}, {cost:.2f}.
_TEMPLATE_CODE = re.compile(
    r"\{%-? *\w.*?%\}|\{\{[#/^] *\w[^{}]*\}\}|\{\{ *[\w.]+(?: *\| *\w|[\[(])[^{}]*\}\}"
    r"|\{[^\W\d]\w*(?:![rs]|:[<>^,.\d]*[dfs%])\}"
)
# A client library takes these beside the request, and a log of its calls has them.
_CLIENT_ARGUMENTS = {
    "api_key", "api_base", "base_url", "headers", "extra_headers", "extra_query", "extra_body",
}  # fmt: skip
TOKENS_A_WORD = 1.35
_BYTES_A_TOKEN = 4
_PRIVATE = ("prompt", "options", "rubric", "address")


class RequestFile(NamedTuple):
    prompt: Prompt
    options: dict[str, Any] | None = None
    """The other keys, where the file is a whole request body."""


def read_prompt(workspace: Workspace, name: str) -> str:
    """From the spec's folder or, failing that, from the prompts that were typed on a page."""
    folders = workspace.folder, workspace.home.prompts
    paths = [folder / Path(name).expanduser() for folder in folders]
    prompt, warnings = read_typed(next(filter(os.path.exists, paths), paths[0]))
    workspace.warnings.extend(warnings)
    return prompt.strip()


def read_request(workspace: Workspace, name: str) -> RequestFile:
    """Text or, in a .json file, a list of messages or a request body."""
    text, label = read_prompt(workspace, name), Path(name).name
    if Path(name).suffix.lower() in (".yaml", ".yml") and re.search(r"(?m)^[ -]*role:", text):
        raise InputError(f"The prompt {label} has its messages in YAML. Save them as JSON.")
    # Elsewhere, the dollar sign of ${price} is a currency.
    if "${documents}" in text:
        text = re.sub(r"\$(?=\{\w)", "", text)
    is_json = is_request_json(text) or Path(name).suffix.lower() == ".json"
    request = _parse_request(text, label) if is_json else RequestFile(text)
    if code := _TEMPLATE_CODE.search(contents(request.prompt)):
        raise InputError(
            f"The prompt {label} has {code[0]}, which only a template engine can fill. Use a "
            "plain {name}. To send it as text, put a space after each opening brace."
        )
    return request


def _parse_request(text: str, label: str) -> RequestFile:
    try:
        body = json.loads(text, strict=False)
    except ValueError as error:
        raise InputError(f"The prompt {label} is not valid JSON: {error}.") from error
    options = body if isinstance(body, dict) else None
    messages = options.pop("messages", None) if options else body
    # Anthropic's requests keep the system message apart, where other servers would ignore it.
    if options and options.get("system") and isinstance(messages, list):
        messages = [{"role": "system", "content": options.pop("system")}, *messages]
    if not (isinstance(messages, list) and messages and all(map(_is_message, messages))):
        raise InputError(
            f'The prompt {label} must be a list of messages, each with "role" and "content", '
            'or a request body that has such a list under "messages".'
        )
    if arguments := sorted(_CLIENT_ARGUMENTS.intersection(options or ())):
        raise InputError(
            f"The prompt {label} has {arguments[0]}, which is an argument of a client library. "
            "Leave only the request's body, since it is stored and shown. The address and the "
            "key come from the environment."
        )
    return RequestFile(messages, options)


def is_request_json(text: str) -> bool:
    """True also if it is broken, so that it is refused and not sent as text."""
    return bool(
        re.match(r'\s*[\[{][\s{]*".*"(?:role|messages)"\s*:|\s*\[\s*\{\s*"role"', text, re.S)
    )


def as_messages(prompt: Prompt) -> Messages:
    return [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt


def contents(prompt: Prompt) -> str:
    """All the text that a model reads."""
    return "\n\n".join(content_text(message.get("content")) for message in as_messages(prompt))


def estimate_tokens(prompt: Prompt) -> int:
    """An endpoint's tokenizer is unknown."""
    text = contents(prompt)
    return max(math.ceil(len(storable(text).encode()) / _BYTES_A_TOKEN), len(text.split()))


def prompt_text(prompt: Prompt) -> str:
    """For people to read or to compare.

    >>> print(prompt_text([{"role": "system", "content": "Be brief."}]))
    [system]
    Be brief.
    """
    if isinstance(prompt, str):
        return prompt
    return "\n\n".join(f"[{message['role']}]\n{contents([message])}" for message in prompt)


def without_prompts(resolved: Mapping[str, Any]) -> dict[str, Any]:
    """What a component resolved to, less all that a team may not want to share."""
    return {name: value for name, value in resolved.items() if name not in _PRIVATE}


def placeholders(prompt: Prompt) -> list[str]:
    return list(dict.fromkeys(found["name"] for found in _PLACEHOLDER.finditer(contents(prompt))))


def fill(template: str, /, **values: object) -> str:
    """Other braces stay text, and so do placeholders within the values.

    >>> fill('{"a": {x}} {{ y }}', x="{y}", y=2)
    '{"a": {y}} 2'
    """
    return _PLACEHOLDER.sub(lambda found: str(values.get(found["name"], found[0])), template)


def filled_messages(prompt: Prompt, values: Mapping[str, object]) -> Messages:
    def filled(content: Any) -> Any:
        match content:
            case str():
                return fill(content, **values)
            case list():
                return list(map(filled, content))
            case dict():
                texts = content.keys() & {"content", "text"}
                return content | {key: filled(content[key]) for key in texts}
        return content

    return filled(as_messages(prompt))


def _is_message(message: object) -> bool:
    if isinstance(message, dict) and isinstance(message.get("role"), str):
        with suppress(TypeError, KeyError, AttributeError):
            return bool(content_text(message.get("content")) or message.keys() - {"role"})
    return False
