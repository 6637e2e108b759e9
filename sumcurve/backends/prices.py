"""What a model's tokens cost. List prices come with `genai-prices`, and nothing is fetched."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from summarizers.errors import InputError

_MILLION = 1_000_000
# Some models cost more for each token of a very long prompt. The price here is a short one's.
_SHORT_PROMPT = 1000


class Prices(NamedTuple):
    """In US dollars for a million tokens."""

    input: float
    output: float

    def cost(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / _MILLION


def find_prices(model: str, url: str, price_in: float, price_out: float) -> Prices | None:
    """A price below 0 was not given, and the list price takes its place. None if there is none."""
    if min(price_in, price_out) >= 0:
        return Prices(price_in, price_out)
    if listed := _list_prices(model, url):
        return Prices(
            price_in if price_in >= 0 else listed.input,
            price_out if price_out >= 0 else listed.output,
        )
    if max(price_in, price_out) >= 0:
        raise InputError(f"'{model}' has no list price, so give both price_in and price_out.")
    return None


def _list_prices(model: str, url: str) -> Prices | None:
    """The provider's at that address or, as behind a proxy, that of the model's maker."""
    from genai_prices import Usage, calc_price

    usage = Usage(input_tokens=_SHORT_PROMPT, output_tokens=_SHORT_PROMPT)
    # At one time of day, so that off-peak rates do not make two runs differ.
    noon = datetime.now(UTC).replace(hour=12, minute=0)
    # A name such as deepseek-r1:8b is that of a copy which its maker does not serve.
    is_own_copy = ":" in model and not model.startswith("ft:")
    for provider in [url] if is_own_copy else [url, None]:
        with suppress(LookupError):
            found = calc_price(
                usage, model, provider_api_url=provider, genai_request_timestamp=noon
            )
            prices = found.input_price, found.output_price
            if any(prices):
                return Prices(*(float(price * _MILLION / _SHORT_PROMPT) for price in prices))
    return None
