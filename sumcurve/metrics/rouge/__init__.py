"""ROUGE-N, L, S and SU, equal to ROUGE-1.5.5 to five decimals."""

# Part of every stored result's key: raise it when a score changes.
SCORER_VERSION = 1
