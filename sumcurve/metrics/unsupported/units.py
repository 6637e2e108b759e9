"""Units, and the words for them. Beyond currencies and percentages, most are English."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    kind: str
    """Units of one kind can be converted into each other."""
    size: Decimal = Decimal(1)


NO_UNIT = Unit("")
COUNT = Unit("count")
"""Of a number that counts things, as in '40 people'. It supports no '$40' or '40 kg'."""
FRACTION, PERCENT = Unit("share"), Unit("share", Decimal("0.01"))
POINTS = Unit("points")
QUARTER = Unit("quarter of a year")
CURRENCIES = frozenset("$€£¥₹")
MEASURES = frozenset({"time", "length", "mass", "volume", "area", "data", "share"})
"""The kinds whose conversions people round: five miles are eight kilometres."""

# By kind, then by size. A word of several kinds, such as 'pounds', may mean any of them.
_WORDS = {
    "share": {"0.01": "% ％ percent pct percentage prozent procent"},
    "points": {"1": "pp ppt", "0.01": "bps bips"},
    "$": {
        "1": "$ usd cad aud dollar dollars buck bucks dólar dólares dollari",
        "0.01": "¢ cent cents",
    },
    "€": {"1": "€ eur euro euros", "0.01": "cent cents"},
    "£": {"1": "£ gbp pound pounds quid libra libras pfund", "0.01": "pence"},
    "¥": {"1": "¥ jpy yen"},
    "yuan": {"1": "¥ cny rmb yuan"},
    "₹": {"1": "₹ inr rupee rupees"},
    "francs": {"1": "chf franc francs"},
    "crowns": {"1": "sek nok dkk krona kronor krone kroner"},
    "pesos": {"1": "mxn peso pesos"},
    "reais": {"1": "brl reais"},
    "time": {
        "0.001": "ms millisecond milliseconds",
        "1": "sec secs second seconds segundos sekunden secondes",
        "60": "min mins minute minutes minuto minutos minuten minuti",
        "3600": "h hr hrs hour hours hora horas stunde stunden heure heures",
        "86400": "day days dia dias día días tag tage tagen jour jours giorni",
        "604800": "wk wks week weeks semana semanas woche wochen semaine semaines settimane",
        "1209600": "fortnight",
        "2629800": "mo month months mês mes meses monat monate monaten mois mesi",
        "31557600": "yr yrs year years ano anos año años jahr jahre jahren ans anni",
        "315576000": "decade decades",
        "3155760000": "century centuries",
    },
    "length": {
        "0.001": "mm millimeter millimeters millimetre millimetres",
        "0.01": "cm centimeter centimeters centimetre centimetres",
        "0.0254": "inch inches",
        "0.3048": "ft foot feet",
        "0.9144": "yd yard yards",
        "1": "m meter meters metre metres metros",
        "1000": "km kph kilometer kilometers kilometre kilometres quilômetros kilómetros",
        "1609.344": "mi mile miles mph",
    },
    "mass": {
        "1e-6": "mcg µg μg ug mics microgram micrograms",
        "0.001": "mg milligram milligrams",
        "1": "g gram grams gramas gramos gramm",
        "28.35": "oz ounce ounces",
        "453.6": "lb lbs pound pounds",
        "1000": "kg kilo kilos kilogram kilograms quilos",
        "1e6": "ton tons tonne tonnes toneladas tonnen",
    },
    "volume": {
        "0.001": "ml mls mils cc milliliter milliliters millilitre millilitres",
        "0.005": "tsp teaspoon teaspoons",
        "0.015": "tbsp tablespoon tablespoons",
        "0.24": "cup cups",
        "1": "l liter liters litre litres litros",
        "0.473": "pint pints",
        "3.785": "gal gallon gallons",
        "159": "bbl barrel barrels",
    },
    "data": {
        "1e3": "kb kilobyte kilobytes",
        "1e6": "mb megabyte megabytes megs",
        "1e9": "gb gigabyte gigabytes gig gigs",
        "1e12": "tb terabyte terabytes",
    },
    "data rate": {"1": "kbps kilobits", "1e3": "mbps megabits megs", "1e6": "gbps gigabits"},
    "power": {
        "1": "watt watts",
        "1e3": "kw kilowatt kilowatts",
        "1e6": "mw megawatt megawatts",
        "1e9": "gw gigawatt gigawatts",
    },
    "energy": {"1": "kwh", "1e3": "mwh", "1e6": "gwh", "0.001162": "kcal cal calorie calories"},
    "voltage": {"1": "volt volts", "1e3": "kv kilovolt kilovolts"},
    "current": {"1": "amp amps ampere amperes"},
    "pressure": {"1": "psi", "0.145": "kpa", "0.01934": "mmhg"},
    "frequency": {"1": "hz hertz", "1e3": "khz", "1e6": "mhz megahertz", "1e9": "ghz gigahertz"},
    "area": {
        "0.0929": "sqft",
        "1": "sqm",
        "4047": "acre acres",
        "1e4": "ha hectare hectares",
        "1e6": "sqkm",
        "2.59e6": "sqmi",
    },
    "celsius": {"1": "℃ celsius centigrade"},
    "fahrenheit": {"1": "℉ fahrenheit"},
    "before noon": {"1": "am a.m a.m."},
    "after noon": {"1": "pm p.m p.m."},
}
# Each of these is several words, which mean what the one word does.
_PHRASES = {
    "%": "per cent, por cento, por ciento, pour cent, per cento",
    "pp": "percentage point, percentage points, percentage - point",
    "bps": "basis point, basis points",
    "sqft": "square foot, square feet, square - foot, sq ft, sq . ft, ft ²",
    "sqm": "square meter, square meters, square metre, square metres, sq m, m ²",
    "sqkm": "square kilometers, square kilometres, square km, sq km, km ²",
    "sqmi": "square mile, square miles, sq mi",
    "kwh": "kilowatt hour, kilowatt hours, kilowatt - hour, kilowatt - hours",
    "mwh": "megawatt hour, megawatt hours, megawatt - hour, megawatt - hours",
    "gwh": "gigawatt hour, gigawatt hours, gigawatt - hour, gigawatt - hours",
    "celsius": "° c, degrees c, degrees celsius, ° celsius, degrees centigrade",
    "fahrenheit": "° f, degrees f, degrees fahrenheit, ° fahrenheit",
    "am": "in the morning",
    "pm": "in the afternoon, in the evening",
}
PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
PERIODS |= dict.fromkeys(("yearly", "annually", "annum"), "year")
"""Words that say how often, as 'per day' does."""


def _units_by_words() -> dict[tuple[str, ...], tuple[Unit, ...]]:
    units: dict[tuple[str, ...], tuple[Unit, ...]] = {}
    for kind, sizes in _WORDS.items():
        for size, listed in sizes.items():
            for word in listed.split():
                units[word,] = (*units.get((word,), ()), Unit(kind, Decimal(size)))
    # 50 basis points are often written 0.5%.
    units["bps",] += (Unit("share", Decimal("0.0001")),)
    for word, phrases in _PHRASES.items():
        units |= {tuple(phrase.split()): units[word,] for phrase in phrases.split(", ")}
    return units


UNITS = _units_by_words()
"""By the words that name them."""
LONGEST_NAME = max(map(len, UNITS))
