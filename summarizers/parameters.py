"""Typed parameters, which drive specs, forms and the docs check."""

import math
from dataclasses import dataclass

from summarizers.errors import InputError, unknown

Value = bool | int | float | str
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    """Its type is that of its default."""

    name: str
    default: Value
    help: str
    choices: tuple[str, ...] = ()
    minimum: float = 0
    maximum: float = math.inf
    model_kind: str = ""
    """Set where the value names a trained model. The system gets its folder, or None."""
    decides: bool = True
    """False where the value cannot change a result, and so is no part of its key."""

    def parse(self, text: str) -> Value:
        if isinstance(self.default, bool):
            if text.lower() not in _TRUTH:
                raise InputError(f"{self.name} must be true or false, not '{text}'.")
            return _TRUTH[text.lower()]
        if isinstance(self.default, str):
            for choice in self.choices or [str(text)]:
                if choice.lower() == text.lower():
                    return choice
            raise unknown(f"value of {self.name}", text, self.choices)
        return self._parse_number(text)

    def _parse_number(self, text: str) -> float:
        whole = isinstance(self.default, int)
        try:
            number = int(text) if whole else float(text)
        except ValueError:
            number = math.nan
        if not self.minimum <= number <= self.maximum or number == math.inf:
            upper = "up" if self.maximum == math.inf else f"to {self.maximum:g}"
            kind = "a whole number" if whole else "a number"
            raise InputError(
                f"{self.name} must be {kind} from {self.minimum:g} {upper}, not '{text}'."
            )
        return number
