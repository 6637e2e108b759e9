"""Every built-in system. A new one is a module and an entry here."""

from summarizers import colours
from summarizers.built_in import BuiltIn
from summarizers.filters import DENOISE_VERSION
from summarizers.parameters import Parameter

OTHER_TOPICS = "other-topics"

_ZOPF = "Zopf, Loza Mencía and Fürnkranz 2016"
_RIBEIRO = "Ribeiro et al. 2013"
_SUPPORT = (
    Parameter("support", "order", "How a support set is sized.", choices=("order", "share")),
    Parameter("share", 0.1, "With support=share, the share of passages in a set.", maximum=1),
)
# Time grows with the square of the sentences, and passes a minute here.
_SUPPORT_LIMIT = 50_000
_KEY_PHRASES = (
    Parameter("phrases", 40, "How many key phrases to extract.", maximum=1000),
    *_SUPPORT,
    Parameter("extractor", "built-in", "A trained key-phrase model.", model_kind="keyphrases"),
)

_ENTRIES = [
    BuiltIn(
        "optimal", "Optimal", _ZOPF, "optimal:summarize",
        (Parameter("objective", "ROUGE-2", "The recall to raise.", ("ROUGE-1", "ROUGE-2")),),
        ignores_position=True, content_only=True, is_oracle=True,
        colour=colours.GREY, shape="triangle-up",
    ),
    BuiltIn(
        "random", "Random", "Radev et al. 2004", "baselines:random",
        colour=colours.GREY, shape="triangle-down",
    ),
    BuiltIn(
        "lead", "Lead", "Radev et al. 2004", "baselines:lead",
        colour=colours.VERMILION, shape="square",
    ),
    BuiltIn(
        "centroid", "Centroid", "Radev, Jing and Budzikowska 2000", "centroid:summarize",
        colour=colours.PINK, shape="diamond",
    ),
    BuiltIn(
        "lexrank", "LexRank", "Erkan and Radev 2004", "lexrank:summarize",
        (Parameter("threshold", 0.0, "Unweighted links above this cosine.", maximum=1),),
        ignores_position=True,
        colour=colours.BLUE, shape="circle",
    ),
    BuiltIn(
        "cpsum", "CPSum", _ZOPF, "cpsum.system:summarize",
        (
            Parameter("background", OTHER_TOPICS, "A trained background.", model_kind="cpsum"),
            Parameter("pairs", 0, "Use the background's first N pairs; 0 uses all."),
            Parameter("context", True, "Let chosen sentences change the preferences."),
            Parameter("divisor", "observed", "What divides a sentence.", ("observed", "length")),
        ),
        ignores_position=True, content_only=True, cost=0.25,
        colour=colours.GREEN, shape="triangle-up",
    ),
    BuiltIn(
        "centrality", "Centrality", _RIBEIRO, "centrality:plain",
        _SUPPORT, max_sentences=_SUPPORT_LIMIT,
        colour=colours.BROWN, shape="circle",
    ),
    BuiltIn(
        "kp-centrality", "KP-Centrality", _RIBEIRO, "centrality:with_phrases_as_passages",
        _KEY_PHRASES, shipped_data="keyphrases/models", max_sentences=_SUPPORT_LIMIT,
        libraries=("textblob",), cost=0.12,
        colour=colours.ROSE, shape="square",
    ),
    BuiltIn(
        "okp-centrality", "OKP-Centrality", _RIBEIRO, "centrality:with_phrase_holders_only",
        _KEY_PHRASES, shipped_data="keyphrases/models", max_sentences=_SUPPORT_LIMIT,
        libraries=("textblob",), cost=0.12,
        colour=colours.STEEL, shape="triangle-down",
    ),
    BuiltIn(
        "ckp-centrality", "CKP-Centrality", _RIBEIRO, "centrality:with_confidence_weights",
        _KEY_PHRASES, shipped_data="keyphrases/models", max_sentences=_SUPPORT_LIMIT,
        libraries=("textblob",), cost=0.12,
        colour=colours.OLIVE, shape="diamond",
    ),
    BuiltIn(
        "textrank", "TextRank", "Mihalcea and Tarau 2004", "textrank:summarize",
        ignores_position=True,
        colour=colours.INDIGO, shape="triangle-down",
    ),
    BuiltIn(
        "lsa", "LSA", "Steinberger and Ježek 2004", "lsa:summarize",
        (Parameter("cutoff", 0.7, "Least singular value, as a share of the largest.", maximum=1),),
        ignores_position=True, cost=0.15,
        colour=colours.MOSS, shape="cross",
    ),
    BuiltIn(
        "mmr", "MMR", "Carbonell and Goldstein 1998", "mmr:summarize",
        (Parameter("relevance", 0.7, "Weight of relevance against novelty (λ).", maximum=1),),
        ignores_position=True,
        colour=colours.RASPBERRY, shape="triangle-up",
    ),
    BuiltIn(
        "sumbasic", "SumBasic", "Nenkova and Vanderwende 2005", "sumbasic:summarize",
        ignores_position=True,
        colour=colours.FOREST, shape="circle",
    ),
    BuiltIn(
        "kl", "KL-Sum", "Haghighi and Vanderwende 2009", "kl:summarize",
        (Parameter("smoothing", 0.1, "Added to each word's count.", minimum=1e-6, maximum=100),),
        ignores_position=True,
        colour=colours.PLUM, shape="cross",
    ),
    BuiltIn(
        "luhn", "Luhn", "Luhn 1958", "luhn:summarize",
        (
            Parameter("significant", 0.1, "The share of content words that count.", maximum=1),
            Parameter("gap", 4, "The most other words between two of a cluster.", maximum=1000),
        ),
        ignores_position=True,
        colour=colours.LILAC, shape="triangle-down",
    ),
    BuiltIn(
        "icsi", "ICSI", "Gillick et al. 2009", "icsi:summarize",
        (Parameter("nodes", 200, "The solver's node limit.", minimum=1, maximum=1_000_000),),
        libraries=("scipy",), cost=0.8,
        colour=colours.VIOLET, shape="square",
    ),
    BuiltIn(
        "submodular", "Submodular", "Lin and Bilmes 2011", "submodular:summarize",
        (
            Parameter("saturation", 10.0, "α times the number of sentences.", maximum=1_000_000),
            Parameter("diversity", 6.0, "Weight of the diversity reward (λ).", maximum=1_000_000),
            Parameter("clusters", 0.2, "Clusters for each sentence.", maximum=1),
            Parameter("exponent", 0.3, "Gains are divided by length to this power.", maximum=2),
        ),
        ignores_position=True, max_sentences=20_000, cost=0.2,
        colour=colours.TEAL, shape="diamond",
    ),
    BuiltIn(
        "learned-coverage", "Learned coverage", "sumcurve", "coverage.system:summarize",
        (
            Parameter("background", "none", "A trained background.", model_kind="cpsum"),
            Parameter("readable", False, "Whole sentences within the budget, in reading order."),
        ),
        # It uses the denoiser's steps, so its results change with them.
        version=1 + DENOISE_VERSION,
        shipped_data="coverage/weights", ignores_position=True, max_sentences=20_000, cost=0.4,
        colour=colours.GOLD, shape="cross",
    ),
]  # fmt: skip

SYSTEMS = {system.name: system for system in _ENTRIES}
