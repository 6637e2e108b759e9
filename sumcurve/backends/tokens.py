"""Sizes in tokens. An endpoint's tokenizer is unknown, so these are estimates."""

import math

TOKENS_A_WORD = 1.35
_BYTES_A_TOKEN = 4


def estimate_tokens(text: str) -> int:
    return max(math.ceil(len(text.encode()) / _BYTES_A_TOKEN), len(text.split()))
