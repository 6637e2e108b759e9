"""Whether the clean source supports each sentence: evidence first, then entailment."""
