"""A noise that is learned from pairs of clean and really noisy text."""
