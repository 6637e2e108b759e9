"""Comparisons of systems and runs, for pages, minutes, terminals and pull requests."""
