"""The words that belong to numbers and dates, in the languages whose number words are read."""

from decimal import Decimal

SPELLED_LANGUAGES = ("da", "de", "en", "es", "fr", "it", "nl", "pt")
DECIMAL_POINT_LANGUAGES = ("ar", "en", "he", "hi", "ja", "ko", "ms", "ta", "th", "zh")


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
SHORT_SCALES = _powers({"1e3": "k", "1e6": "m", "1e9": "b"})
"""These may as well be metres or part of a name."""

PERCENT = "%"
UNITS = _by_word(
    {
        PERCENT: "% ％ percent pct percentage prozent procent",
        "$": "$ usd dollar dollars dólar dólares dollari",
        "€": "€ eur euro euros",
        "£": "£ gbp pound pounds libra libras pfund",
        "¥": "¥ jpy yen yuan",
        "₹": "₹ inr rupee rupees",
    }
)
PER_CENT = {
    ("per", "cent"), ("por", "cento"), ("por", "ciento"), ("pour", "cent"), ("per", "cento")
}  # fmt: skip
RANGE_WORDS = frozenset(
    [
        "-",
        "–",
        "—",
        "to",
        "and",
        "or",
        "a",
        "e",
        "y",
        "à",
        "et",
        "ou",
        "o",
        "bis",
        "und",
        "tot",
        "en",
        "til",
        "og",
    ]
)

ABOVE, BELOW, NEAR = "above", "below", "near"
HEDGES = {
    **dict.fromkeys(["over", "more than", "at least", "above", "mais de"], ABOVE),
    **dict.fromkeys(["nearly", "almost", "under", "less than", "fewer than", "quase"], BELOW),
    **dict.fromkeys(["about", "around", "roughly", "approximately", "some", "cerca de"], NEAR),
}
IMPLIED = _powers(
    {
        "1": "a an single once",
        "2": "both pair couple twice double doubled duo twins ambos ambas",
        "3": "trio triple tripled",
        "10": "decade",
        "100": "century",
    }
)
"""What an English or Portuguese source may say in place of a number."""
SHARES = _powers({"50": "half metade", "25": "quarter"})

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
