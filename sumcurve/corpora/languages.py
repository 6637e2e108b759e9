"""The language of a row, from what it states and what the user asked for."""

from summarizers.errors import InputError
from summarizers.text.segmenter import UNSPACED_LANGUAGES, UNSPACED_LETTER


def language_of(stated: str, asked: str | None, where: str) -> str:
    # The language module loads the stemmers, which a command's start should not wait for.
    from summarizers.text.language import language_code

    default = language_code(asked or "en")
    try:
        code = language_code(stated) if stated else default
    except InputError as error:
        # The column may mean something else, such as a programming language.
        if asked:
            return default
        raise InputError(f"{where}: {error} Or state it for all rows with --language.") from error
    if asked and code != default:
        raise InputError(
            f"{where}: the language is '{stated}', but --language says '{asked}'. "
            "Leave out the option, or change the row."
        )
    return code


def wrong_language_warning(text: str, language: str) -> str | None:
    """Text without spaces has no words until its language is known."""
    if language in UNSPACED_LANGUAGES or 2 * len(UNSPACED_LETTER.findall(text)) <= len(text):
        return None
    return (
        f"The text looks Chinese, Japanese or Thai, but its language is '{language}', so its words "
        "are not found. Choose zh, ja or th with --language."
    )
