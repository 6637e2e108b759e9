"""Failures that the user can mend, and how they are put into words."""

from store.errors import StoreError
from summarizers.errors import InputError

MENDABLE = (InputError, StoreError, OSError)


class Halt(InputError):
    """A fault that every further cell would meet too, such as a wrong key. It stops the run."""


def explain(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
