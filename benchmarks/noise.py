"""The memory of the noises that compare every two sentences."""

from benchmarks.bench import Bench, add_corpus, command, markdown
from sumcurve.topic import Topic

_SIZES = (1000, 10_000)
_DOCUMENT_SENTENCES = 50


def memory(bench: Bench) -> str:
    """One topic made of DUC 2004's distinct sentences, summarized by Lead."""
    sentences = list(dict.fromkeys(text for topic in bench.duc for text in topic.sentences))
    home = bench.empty_home()
    for size in _SIZES:
        starts = range(0, size, _DOCUMENT_SENTENCES)
        documents = [sentences[start : start + _DOCUMENT_SENTENCES] for start in starts]
        add_corpus(home, f"s{size}", [Topic("large", documents, bench.duc[0].references)])
    rows = []
    for noise in ("oversample=10", "near-duplicate=5"):
        options = ("--system", "lead", "--noise", noise, "--jobs", 1)
        small, large = (command(home, "run", f"s{size}", *options).megabytes for size in _SIZES)
        rows.append([f"`{noise}`", f"{small:,.0f}", f"{large:,.0f}", f"{large / small:.1f}"])
    return markdown(["Peak MB", *(f"{size:,} sentences" for size in _SIZES), "Ratio"], rows)
