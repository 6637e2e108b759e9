"""Training and downloading, for the command line and the Data page alike."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from store.corpora import iter_topics
from sumcurve.corpora.account import Account
from sumcurve.corpora.download import Download, discard, fetch
from sumcurve.corpora.keyphrases import read_keyphrase_documents
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.corpora.tables.parquet_rows import DamagedFile
from sumcurve.home import Home
from sumcurve.library.corpora import (
    check_new_name,
    corpus_names,
    default_budget,
    require_corpus,
    save_corpus,
)
from sumcurve.library.models import new_model_folder
from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.registry import NOISES
from sumcurve.noise.twins import Pair, check_ids, check_related
from sumcurve.topic import Topic, as_topic, training_pairs
from summarizers.budget import Budget
from summarizers.cpsum.training import learn_background
from summarizers.errors import InputError
from summarizers.keyphrases.training import train_extractor
from summarizers.text.language import language_code
from summarizers.text.segmenter import missing_segmenter_warning

Progress = Callable[[str, int, int | None], object]
_ENOUGH_PAIRS = 5
_HELD_OUT = ("test", "dev", "val", "valid", "validation")


class Receipt(NamedTuple):
    message: str
    warnings: list[str]
    account: Account | None = None


def train_background(
    home: Home, name: str, source: str, options: ReadOptions, progress: Progress
) -> Receipt:
    """`source` is a path, or else the name of a stored corpus."""
    folder = new_model_folder(home, name)
    warnings: list[str] = []
    language = options.language and language_code(options.language)
    with home.open() as db:
        pairs: Iterable[tuple[str, str]]
        account = None
        if not Path(source).exists() and source in corpus_names(db):
            corpus = require_corpus(db, source)
            if not corpus.references:
                raise InputError(f"{source} has no references to learn from.")
            language = language or corpus.languages[0]
            pairs = (pair for topic in iter_topics(db, corpus) for pair in training_pairs(topic))
        else:
            opened = open_pairs(Path(source), options, warnings.append)
            language, pairs, account = opened.language, opened.texts, opened.account
        background = learn_background(pairs, language, progress)
    warnings += filter(None, [missing_segmenter_warning(language)])
    if not len(background.keys):
        raise InputError(f"{source} has no document with two or more words to learn from.")
    progress("Saving", 0, None)
    background.save(folder, source=Path(source).name)
    usage = f"Use it as cpsum:background={name}."
    return Receipt(f"Learned from {len(background):,} pairs. {usage}", warnings, account)


def train_keyphrases(
    home: Home,
    name: str,
    source: str,
    options: ReadOptions,
    progress: Progress,
    output: Path | None = None,
) -> Receipt:
    folder = output or new_model_folder(home, name)
    if folder.exists():
        raise InputError(f"{folder} exists. Remove it, or choose another folder.")
    warnings: list[str] = []
    everything = read_keyphrase_documents(
        Path(source),
        options.language,
        options.encoding,
        warnings.append,
        options.document_column,
        next(iter(options.reference_columns), None),
    )
    documents = [item for item in everything if (item.split or "").lower() not in _HELD_OUT]
    languages = sorted({document.language for document in documents})
    if len(languages) != 1:
        found = f"it has {', '.join(languages)}" if languages else "all its rows are held out"
        raise InputError(f"{source}: training needs documents in one language, and {found}.")
    train_extractor(
        [(document.text, document.phrases) for document in documents],
        languages[0],
        folder,
        lambda done: progress("Reading documents", done, len(documents)),
    )
    held_out = len(everything) - len(documents)
    aside = f", leaving out {held_out:,} of a test or validation split" if held_out else ""
    usage = "" if output else f" Use it as kp-centrality:extractor={name}."
    return Receipt(f"Learned from {len(documents):,} documents{aside}.{usage}", warnings)


def train_noise(
    home: Home, name: str, clean: str, noisy: str, options: ReadOptions, progress: Progress
) -> Receipt:
    """`clean` and `noisy` are paths, or else the names of stored corpora."""
    from sumcurve.library.prediction import describe, held_out_predictions
    from sumcurve.noise.fitted.fitting import Fitter

    folder = new_model_folder(home, name)
    if name in (*NOISES, "all"):
        raise InputError(f"'{name}' names a built-in noise. Choose another name.")
    progress("Pairing the texts", 0, None)
    pairs, words, warnings = _read_pairs(home, clean, noisy, options)
    progress("Learning the errors", 0, None)
    fitter = Fitter(pairs)
    model = fitter.fit()
    if len(pairs) > 1:
        progress("Checking on pairs that were held out", 0, None)
        check = describe(*held_out_predictions(home, fitter, Budget(words=words)))
    else:
        check = "With one pair, none is left to check how well the noise predicts."
    if len(pairs) < _ENOUGH_PAIRS:
        warnings.append("So few pairs show little of a recogniser's habits. Ten is a good number.")
    model.save(folder, {"pairs": len(pairs), "check": check})
    lines = [
        f"Learned from {len(pairs):,} {'pairs' if len(pairs) > 1 else 'pair'}. "
        f"Use it as --noise {name}=0.5,1,2, where level 1 has as many errors as they have.",
        check,
        "The noise holds words of your texts, and writes them into other corpora. Share it, and "
        "runs that use it, only with those who may read those texts.",
    ]
    return Receipt("\n".join(lines), warnings)


def _read_pairs(
    home: Home, clean: str, noisy: str, options: ReadOptions
) -> tuple[list[Pair], int, list[str]]:
    """The pairs, the clean side's budget, and warnings."""
    cleans, words, warnings = _read_topics(home, clean, options)
    noisies, _, more = _read_topics(home, noisy, replace(options, no_references=True))
    clean, noisy = Path(clean).name, Path(noisy).name
    by_id = {topic.id: topic for topic in noisies}
    pairs = [Pair(detokenized(t), detokenized(by_id[t.id])) for t in cleans if t.id in by_id]
    if not pairs:
        raise InputError(
            f"Texts are paired by topic id, and {clean} and {noisy} have none in common: "
            f"the first is '{cleans[0].id}' in one and '{noisies[0].id}' in the other."
        )
    if len(languages := sorted({pair.clean.language for pair in pairs})) > 1:
        raise InputError(
            f"A noise is fitted to one language, and {clean} has {', '.join(languages)}."
        )
    check_ids(noisy, pairs, lambda: cleans)
    check_related(noisy, pairs)
    if all(pair.clean.documents == pair.noisy.documents for pair in pairs):
        raise InputError(f"{clean} and {noisy} hold the same texts, so there is no noise to learn.")
    if unpaired := len(cleans) + len(noisies) - 2 * len(pairs):
        more.append(f"Left out {unpaired:,} of the texts, whose ids are on one side only.")
    return pairs, words, [*warnings, *more]


def _read_topics(
    home: Home, source: str, options: ReadOptions
) -> tuple[list[Topic], int, list[str]]:
    with home.open() as db:
        if not Path(source).exists() and source in corpus_names(db):
            corpus = require_corpus(db, source)
            return list(map(as_topic, iter_topics(db, corpus))), corpus.words, []
    try:
        reading = read_corpus(Path(source), options)
    except InputError:
        # References only add ROUGE to the check. Any other mistake is raised again.
        reading = read_corpus(Path(source), replace(options, no_references=True))
    return reading.topics, default_budget(reading.topics), reading.warnings


def install_download(home: Home, download: Download, progress: Progress) -> Receipt:
    """Fetch the files, and make of them a background or a corpus of the same name."""
    with home.open() as db:
        if download.role == "corpus":
            check_new_name(db, download.name)
        else:
            new_model_folder(home, download.name)
    path = fetch(download, home.downloads, lambda done, size: progress("Downloading", done, size))
    try:
        return _install(home, download, path, progress)
    except DamagedFile as error:
        discard(download, home.downloads)
        raise InputError(f"{error} The download was removed. Try again.") from error


def _install(home: Home, download: Download, path: Path, progress: Progress) -> Receipt:
    if download.role == "background":
        return train_background(home, download.name, str(path), ReadOptions(), progress)
    reading = read_corpus(path, progress=lambda done: progress("Reading topics", done, None))
    with home.open() as db:
        corpus = save_corpus(db, download.name, reading.topics, credit=download.credit)
    return Receipt(f"Added {download.name}, with {corpus.topics:,} topics.", reading.warnings)
