from dataclasses import dataclass, field

Weighted = tuple[str, float]


@dataclass(frozen=True)
class WordImportance:
    """One chosen sentence, word by word, before the first step of selection and after each."""

    words: list[str]
    values: list[list[float | None]]
    """`values[step][word]`; None where the background has nothing to say."""
    thin: list[bool]
    """Whether a word's value rests on few observations."""


@dataclass(frozen=True)
class Extract:
    """A built-in system's answer: indices in the order chosen and, where it can say, why."""

    indices: list[int]
    reasons: list[list[Weighted]] = field(default_factory=list)
    """For each chosen sentence, the phrases or concepts that earned it its place."""
    phrases: list[Weighted] = field(default_factory=list)
    """The key phrases that guided the choice, with the extractor's confidence."""
    importance: list[WordImportance] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Worded alike for every topic, so that a run can count them."""
