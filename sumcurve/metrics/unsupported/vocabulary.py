"""The words that belong to numbers and dates, in the languages whose number words are read."""

from decimal import Decimal

SPELLED_LANGUAGES = ("da", "de", "en", "es", "fr", "it", "nl", "pt")
DECIMAL_POINT_LANGUAGES = ("ar", "en", "he", "hi", "ja", "ko", "ms", "ta", "th", "zh")


def _words(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


def _by_word(groups: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, listed in groups.items() for word in listed.split()}


def _powers(groups: dict[str, str]) -> dict[str, Decimal]:
    return {word: Decimal(power) for word, power in _by_word(groups).items()}


SCALES = _powers(
    {
        "1e2": "hundred",
        "1e3": "thousand mil mille mila tausend duizend tusind 千",
        "1e4": "万 萬",
        "1e5": "lakh",
        "1e6": "million millions mln mn milhão milhões millón millones millionen mio milione "
        "milioni miljoen millioner",
        "1e7": "crore",
        "1e8": "亿 億",
        "1e9": "billion bn bln bilhão bilhões milliard milliards milliarde milliarden mrd "
        "miliardo miliardi miljard milliarder",
        "1e12": "trillion tn trilhão trilhões billón billones billionen",
    }
)
SHORT_SCALES = _powers({"1e3": "k grand", "1e6": "m mm mil mill", "1e9": "b bil", "1e12": "t"})
"""These may as well be metres or part of a name."""

NUMERATORS = _powers(
    {"1": "a one", "2": "two", "3": "three", "4": "four", "5": "five", "7": "seven", "9": "nine"}
)
DENOMINATORS = _powers(
    {
        "2": "half metade",
        "3": "third thirds",
        "4": "quarter quarters fourth fourths",
        "5": "fifth fifths",
        "6": "sixth sixths",
        "8": "eighth eighths",
        "10": "tenth tenths",
    }
)
DIGITS = {"oh": "0", "o": "0"} | {
    word: str(digit)
    for digit, word in enumerate(_words("zero one two three four five six seven eight nine"))
}
ROMAN = {numeral: value for value, numeral in enumerate(_words("ii iii iv v vi vii viii"), 2)}
BEFORE_A_NUMERAL = _words("type phase stage class grade level tier war")
BEFORE_A_PART = _words("first second back latter last other either each")
"""Before 'half', these make it a part of a year or a game."""
BEFORE_A_UNIT = _words(
    "- + ) de more full whole business working calendar extra further straight additional "
    "ish odd consecutive metric us u.s. canadian australian british swiss japanese indian"
)
AFTER_A_TIME_SPAN = _words("ago earlier later before after")
RANGE_WORDS = ("- -", *_words("- – — / to and or a e y à et ou o bis und tot en til og"))
FUNCTION_WORDS = _words(
    "in on at to from for with by and or but as than is are was were has have had will would "
    "this that these those thus does says towards perhaps always sometimes plus versus"
)
PLURALS = _words("people staff children men women")
BEFORE_OWN_COUNTS = _words("describes discusses")
OWN_COUNTS = _words(
    "main key distinct different separate unrelated things topics issues themes takeaways action "
    "speakers parties sides areas items options"
)

ABOVE, BELOW, NEAR = "above", "below", "near"
HEDGES = {
    **dict.fromkeys(["over", "more than", "at least", "above", "upwards of", "mais de"], ABOVE),
    **dict.fromkeys(["exceeding", "exceeded", "topped", ">"], ABOVE),
    **dict.fromkeys(["nearly", "almost", "under", "less than", "fewer than", "quase", "<"], BELOW),
    **dict.fromkeys(["about", "around", "roughly", "approximately", "some", "cerca de"], NEAR),
    **dict.fromkeys(["close to", "approx", "approx .", "an estimated", "near", "~", "≈"], NEAR),
}
_FALLS = """
    down fell fall falls fallen falling drop drops dropped decline declines declined declining
    decrease decreased decreases loss losses lost lower less below reduced reduction cut shrank
    slipped slid dipped contracted contraction deficit negative minus off headwind
"""
FALLS = frozenset(_words(_FALLS))
"""Beside these, a number without a sign may be negative."""
RISES = frozenset(_words("up rose rise rises risen grew grow grown growth increase increased"))
OF_A_TOTAL = frozenset(_words("total totals totaling combined altogether together both all across"))
_OF_A_CHANGE = """
    by than extra additional above over ahead behind short gap lead margin difference change gain
    gained climbed jumped raise raised extended improved saving savings left leaving remaining
"""
OF_A_CHANGE = FALLS | RISES | frozenset(_words(_OF_A_CHANGE))
OF_A_RATE = frozenset(_words("each per apiece average averaged averaging times x fold"))
"""These say that a sentence's number may be a sum, a difference or a quotient."""
_DECADES = _words("twenties thirties forties fifties sixties seventies eighties nineties")
IMPLIED = _powers(
    {
        "1": "a an single once",
        "2": "both pair couple twice double doubled duo twins ambos ambas",
        "3": "trio triple tripled",
        "10": "decade",
        "100": "century",
        **{str(10 * tens): word for tens, word in enumerate(_DECADES, 2)},
    }
)
"""What an English or Portuguese source may say in place of a number."""

_MONTHS = {
    "da": "januar februar marts april maj juni juli august september oktober november december",
    "de": "januar februar märz april mai juni juli august september oktober november dezember",
    "en": "january february march april may june july august september october november december",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
    "dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro "
    "dezembro",
}
MONTHS = {
    language: {name: number for number, name in enumerate(names.split(), 1)}
    for language, names in _MONTHS.items()
}
MONTHS["en"] |= {name[:3]: number for name, number in MONTHS["en"].items()} | {"sept": 9}
ALSO_OTHER_WORDS = frozenset({"may", "march", "mar", "jan", "august"})
"""English months that are verbs, adjectives or names too."""
DATE_LINKS = frozenset({".", "of", "de", "the"})
