"""Failures that the user can mend, and how they are put into words."""

from store.errors import StoreError
from store.records import storable
from sumcurve.sharing import redacted
from summarizers.errors import InputError

MENDABLE = (InputError, StoreError, OSError)
_LONGEST_MESSAGE = 2000


class Halt(InputError):
    """A fault that every further cell would meet too, such as a wrong key.

    It ends the work of the system or scorer that meets it.
    """


def explain(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


def stored_message(error: Exception) -> str:
    """For a failed cell or value. Reports and bundles show it, so it names no folder or address."""
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return storable(redacted(message[:_LONGEST_MESSAGE]))
