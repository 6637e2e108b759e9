import wordfreq
from nltk.stem.porter import PorterStemmer

from sumcurve.metrics.rouge.porter import stem


class NltkWithThreePasses(PorterStemmer):
    def _step4(self, word):
        first = "ement ance ence able ible ant ism ate iti ous ive ize al er ic ou"
        for suffixes in (first.split(), ["ment"], ["ent", "ion"]):
            suffix = next((suffix for suffix in suffixes if word.endswith(suffix)), "")
            rest = word.removesuffix(suffix)
            if self._measure(rest) > 1 and (suffix != "ion" or rest.endswith(("s", "t"))):
                word = rest
        return word


def test_equals_nltk_with_rouges_step_4_on_common_words():
    peer = NltkWithThreePasses(PorterStemmer.MARTIN_EXTENSIONS)
    words = [
        word
        for word in wordfreq.top_n_list("en", 60_000)
        if len(word) > 3 and word.isascii() and word.isalnum()
    ]
    assert [word for word in words if stem(word) != peer.stem(word)] == []
