"""Attribution on summaries whose true sources are known, because they were made from them."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.bench import Bench, markdown
from sumcurve.attribution import attribute
from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.noise.model import INJECTED, Sentence, untouched
from sumcurve.noise.registry import perturb
from sumcurve.summary import Summary
from sumcurve.topic import Topic
from summarizers import summarize

SYSTEMS = ("lead", "lexrank", "random")
DAMAGED_SHARE = 0.25
COLUMNS = ("Dropped", "Replaced", "Reordered", "Fused: both found", "Foreign: no link")
INJECTIONS = (("off-topic", 2), ("off-topic", 5), ("off-topic", 10), ("other-stories", 2))


def measure(bench: Bench) -> str:
    """The thresholds were checked on DUC 2003, which is therefore left out."""
    corpora = {
        "DUC 2004": bench.duc,
        "CNN": bench.cnn_articles(100),
        "TeMário": _read(bench.data / "temario.jsonl", language="pt"),
        "AMI, recognised speech": _read(bench.data / "ami-asr.jsonl"),
    }
    rows = [[name, *accuracies(topics)] for name, topics in corpora.items()]
    return f"{markdown(['Corpus', 'Sentences', *COLUMNS], rows)}\n\n{_speed(bench.duc)}"


def injected(bench: Bench) -> str:
    """On the built-in corpus's first half. The thresholds were chosen on its second half.

    The false links are those of the references' sentences, with no clean summary to clear them.
    """
    topics, rows = aclsum_topics()[:125], []
    for noise, level in INJECTIONS:
        rng, links = random.Random(0), defaultdict(list)
        for topic in topics:
            given = perturb(topic, noise, level, 0, topics).sentences
            links["False links"] += _rest_on_injected(topic.references[0].splitlines(), given)
            pool = " ".join(topic.sentences).split()
            for text in rng.sample([each.text for each in given if each.origin == INJECTED], 2):
                for column, damage in DAMAGES.items():
                    links[column] += _rest_on_injected([_damaged(text, damage, pool, rng)], given)
                if fused := _fused(rng.choice(topic.sentences), text):
                    links["Fused"] += _rest_on_injected([fused], given)
        columns = ("False links", *DAMAGES, "Fused")
        rows.append([f"`{noise}={level}`", *(f"{mean(links[name]):.1%}" for name in columns)])
    return markdown(["Noise", *columns], rows)


def _rest_on_injected(texts: list[str], given: list[Sentence]) -> list[bool]:
    linked = attribute(Summary(texts), given, "en")
    return [any(given[each.position].origin == INJECTED for each in links) for links in linked]


def accuracies(topics: Sequence[Topic]) -> list[str]:
    rng = random.Random(0)
    hits: dict[str, list[bool]] = {column: [] for column in COLUMNS}
    for number, topic in enumerate(topics):
        pool, chosen = " ".join(topic.sentences).split(), _extracted(topic)
        for text in chosen:
            for column, damage in DAMAGES.items():
                damaged = _damaged(text, damage, pool, rng)
                hits[column].append(_sources(damaged, topic)[:1] == [text])
            other = rng.choice(topic.sentences)
            if other != text and (fused := _fused(text, other)):
                hits["Fused: both found"].append({text, other} <= set(_sources(fused, topic)))
        foreign = _extracted(topics[number - len(topics) // 2])
        hits["Foreign: no link"] += [not _sources(text, topic) for text in foreign]
    return [f"{len(hits['Dropped']):,}", *(f"{mean(hits[column]):.1%}" for column in COLUMNS)]


def _damaged(
    text: str, damage: Callable[..., list[str]], pool: list[str], rng: random.Random
) -> str:
    words = text.split()
    places = rng.sample(range(len(words)), round(DAMAGED_SHARE * len(words)))
    return " ".join(damage(words, places, lambda: rng.choice(pool)))


def _fused(one: str, other: str) -> str | None:
    """The first half of one and the second of the other, if both are long."""
    first, second = one.split(), other.split()
    if min(len(first), len(second)) < 16:
        return None
    return " ".join([*first[: len(first) // 2], "and", *second[len(second) // 2 :]])


def _dropped(words: list[str], places: list[int], _: Callable[[], str]) -> list[str]:
    return [word for at, word in enumerate(words) if at not in places]


def _replaced(words: list[str], places: list[int], any_word: Callable[[], str]) -> list[str]:
    return [any_word() if at in places else word for at, word in enumerate(words)]


def _reordered(words: list[str], places: list[int], _: Callable[[], str]) -> list[str]:
    moved = dict(zip(places, places[1:] + places[:1], strict=True))
    return [words[moved.get(at, at)] for at in range(len(words))]


DAMAGES = {"Dropped": _dropped, "Replaced": _replaced, "Reordered": _reordered}


def _extracted(topic: Topic) -> list[str]:
    return [
        text
        for system in SYSTEMS
        for text in summarize(topic.documents, system, language=topic.language)
    ]


def _sources(text: str, topic: Topic) -> list[str]:
    given = _sentences(topic)
    [supports] = attribute(Summary([text]), given, topic.language)
    return [given[support.position].text for support in supports]


def _sentences(topic: Topic) -> list[Sentence]:
    return [sentence for document in untouched(topic) for sentence in document]


def _speed(topics: Sequence[Topic]) -> str:
    source = [sentence for topic in topics for sentence in _sentences(topic)][:3000]
    seconds = []
    for reference in (reference for topic in topics[:10] for reference in topic.references):
        started = time.process_time()
        attribute(Summary(reference.splitlines()), source, "en")
        seconds.append(time.process_time() - started)
    return (
        f"On 3,000 sentences, the first summary takes {seconds[0] * 1000:.0f} ms "
        f"and each further one {mean(seconds[1:]) * 1000:.0f} ms."
    )


def _read(path: Path, language: str = "en") -> list[Topic]:
    return read_corpus(path, ReadOptions(language=language)).topics
