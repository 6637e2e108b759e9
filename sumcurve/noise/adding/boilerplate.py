"""What a scraper brings along: menus, cookie notices, captions and sign-up lines."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from random import Random

from sumcurve.noise.adding.growth import how_many_to_add, size_reached
from sumcurve.noise.model import INJECTED, NoisyTopic, Sentence, untouched
from sumcurve.noise.registry import NOISES
from sumcurve.topic import Topic

_PARTS = ("top", "middle", "bottom")
_CHOICE = re.compile(r"\{([^{}]*)\}")


def perturb(topic: Topic, multiple: float, chance: Random) -> NoisyTopic:
    """The topic's own sentences keep their order."""
    lines = _lines(NOISES["boilerplate"].language_for(topic.language))
    own = untouched(topic)
    # A place is the number of own sentences before it.
    placed = [[(n + 0.5, sentence) for n, sentence in enumerate(document)] for document in own]
    for _ in range(how_many_to_add(topic, multiple)):
        number, part = chance.randrange(len(own)), chance.choice(_PARTS)
        size = len(own[number])
        place = {"top": 0, "middle": chance.randint(1, max(size - 1, 1)), "bottom": size}[part]
        text = _filled_in(chance.choice(lines[part]), chance)
        placed[number].append((place, Sentence(text, INJECTED, None)))
    documents = [[s for _, s in sorted(page, key=lambda pair: pair[0])] for page in placed]
    return NoisyTopic(documents, size_reached(topic, documents))


def _filled_in(line: str, chance: Random) -> str:
    line = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("/")), line)
    return " ".join(re.sub("#", lambda _: str(chance.randint(2, 28)), line).split())


@cache
def _lines(language: str) -> dict[str, list[str]]:
    path = files("sumcurve.noise.adding").joinpath("data", f"boilerplate-{language}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
