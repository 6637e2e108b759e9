"""What differs between two sides and their runs, and what to know before trusting a gap."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from sumcurve.analysis import figures
from sumcurve.analysis.compare import Comparison
from sumcurve.analysis.differences import differences, noise_versions
from sumcurve.analysis.sides import Side, run_names, side_names
from sumcurve.backends.prompts import prompt_text
from sumcurve.engine.plan import PlannedSystem
from sumcurve.pages.blocks import (
    Block,
    Caption,
    Diff,
    Heading,
    Notice,
    Paragraph,
    Span,
    Table,
    Text,
    Tone,
    joined,
)

_UNSET = "not set"
# Their values are digests, which say nothing but that something changed.
_HASHED = {"address": "The server's address changed.", "code": "The function's code changed."}


def what_changed(a: Side, b: Side) -> list[Block]:
    """From B to A: each setting that differs, and the prompts' diff."""
    new, old = a.planned, b.planned
    if new is None or old is None:
        return []
    before, after = _settings(old), _settings(new)
    is_one_kind = old.name == new.name
    # A setting may name a folder, and a shared file leaves that out of code.
    lines: list[Text] = [
        Span(f"{name}: {before.get(name, _UNSET)} → {after.get(name, _UNSET)}", Tone.CODE)
        for name in before | after
        if is_one_kind and before.get(name) != after.get(name)
    ]
    if is_one_kind:
        lines += [t for key, t in _HASHED.items() if old.resolved.get(key) != new.resolved.get(key)]
    elif a.system == b.system:
        lines.append(f"system: {old.name} → {new.name}")
    old_prompt, new_prompt = (each.resolved.get("prompt") for each in (old, new))
    diffs = []
    if old_prompt and new_prompt and old_prompt != new_prompt:
        names = side_names([a, b])
        diffs.append(Diff(prompt_text(old_prompt), prompt_text(new_prompt), names[b], names[a]))
    # Another version of sumcurve gives an unchanged system another identity.
    has_changed = old.identity != new.identity and a.study.plan.version == b.study.plan.version
    if is_one_kind and has_changed and not lines and not diffs:
        lines.append("Its prompt, model or code changed.")
    return [Paragraph(joined(lines, "\n")), *diffs] if lines else list(diffs)


def changes_section(sides: Sequence[Side], trial: tuple[Side, Side]) -> list[Block]:
    """What differs between the trial's two systems, and between the sides' runs."""
    blocks = what_changed(*trial)
    studies = list({side.study.run.id: side.study for side in sides}.values())
    if found := differences(studies):
        rows = [[name, *(value or figures.MISSING for value in values)] for name, values in found]
        blocks.append(Table(["What differs", *run_names(studies).values()], rows, is_prose=True))
    elif len(studies) > 1:
        blocks.append(Caption(f"The runs {'otherwise ' if blocks else ''}have the same settings."))
    return [Heading("What changed"), *blocks] if blocks else []


def shared_topics(comparison: Comparison, a: Side, b: Side) -> str:
    count = comparison.pair(a, b).topics
    if a.study.run.id == b.study.run.id:
        return f"On {figures.counted(count, 'topic')}."
    names = run_names([a.study, b.study])
    larger = [
        f"{names[side.study.run.id]} has {len(side.study.topics):,}"
        for side in (a, b)
        if len(side.study.topics) > count
    ]
    topics = figures.counted(count, "topic")
    text = f"On the {topics} with the same documents and references in both runs"
    return f"{text} ({', '.join(larger)})." if larger else f"{text}."


def left_out(comparison: Comparison, a: Side, b: Side) -> list[str]:
    """The metrics and levels that only one of the two runs has."""
    pair, names = comparison.pair(a, b), run_names([a.study, b.study])
    unlike = [name for name in pair.unlike if name in comparison.metrics]
    reasons = [pair.unlike[name] for name in unlike if name in pair.changed_metrics]
    for side in (a, b):
        if absent := ", ".join(n for n in unlike if n not in side.study.plan.metrics):
            reasons.append(f"{names[side.study.run.id]} has no {absent}.")
    for side in (a, b):
        own = [
            at for at in comparison.conditions if at in side.study.levels and at not in pair.levels
        ]
        if own:
            labels = ", ".join(map(comparison.condition_label, own))
            reasons.append(f"Only {names[side.study.run.id]} has {labels}.")
    return reasons


def caveats(comparison: Comparison, a: Side, b: Side) -> Iterator[Notice]:
    """Where a gap may come from the inputs, or be surer than it should be."""
    found = [*_same_answers(comparison, a, b), *_repeated_topics(comparison, a, b)]
    if a.study.run.id != b.study.run.id:
        found += _unlike_inputs(comparison, a, b)
    if found:
        yield Notice(" ".join(found), "warning")


def _settings(system: PlannedSystem) -> dict[str, Any]:
    """As typed, and as the prompt file set them. Of a prompt, its text counts and not its name."""
    settings = system.resolved.get("options", {}) | system.settings
    if version := system.resolved.get("version"):
        settings["version"] = version
    return {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in settings.items()
        if name != "prompt"
    }


def _same_answers(comparison: Comparison, a: Side, b: Side) -> Iterator[str]:
    if not (a.planned and b.planned and a.planned.can_vary and b.planned.can_vary):
        return
    if shared := a.study.shared_answers(comparison.db, a.system, b.study, b.system):
        yield (
            f"The two rest on the same {figures.counted(shared, 'sampled answer')}, so this does "
            "not show how much the system varies from call to call. --samples does."
        )


def _repeated_topics(comparison: Comparison, a: Side, b: Side) -> Iterator[str]:
    infos, positions = a.study.topic_infos(comparison.db), comparison.pair(a, b).positions[a]
    texts = {(infos[n].documents_hash, infos[n].references_hash) for n in positions.tolist()}
    if repeated := len(positions) - len(texts):
        yield (
            f"The text of another topic is repeated in {figures.counted(repeated, 'topic')}. The "
            "tests count every topic as new evidence, so they are surer than they should be."
        )


def _unlike_inputs(comparison: Comparison, a: Side, b: Side) -> Iterator[str]:
    pair, ours, theirs = comparison.pair(a, b), a.study.plan, b.study.plan
    compared = {level[0] for level in pair.levels if level in comparison.conditions}
    noises = [noise for noise in ours.noises if noise.name in compared]
    is_drawn = any(not noise.is_variant for noise in noises)
    ids = zip(pair.topic_names(a), pair.topic_names(b), strict=True)
    if is_drawn and (renamed := sum(own != other for own, other in ids)):
        yield (
            f"The id differs for {figures.counted(renamed, 'shared topic')}. An id seeds the "
            "noise, so their noisy inputs differ, and even one system's scores differ by chance."
        )
    if is_drawn and ours.seeds != theirs.seeds:
        yield "The number of seeds differs, so under noise an unchanged system differs by chance."
    if ours.original != theirs.original:
        yield "The runs are from versions of sumcurve that may prepare the same text differently."
    versions = noise_versions(a.study), noise_versions(b.study)
    remade = [noise for noise in noises if versions[0][noise.name] != versions[1][noise.name]]
    cause = "A difference there may come from the inputs, not from the systems."
    if remade:
        labels = ", ".join(noise.label for noise in remade)
        yield f"{labels}: the runs made this noise in different ways. {cause}"
    if ours.corpus_hash == theirs.corpus_hash:
        return
    if borrowing := [noise.label for noise in noises if noise.borrows and noise not in remade]:
        yield f"{', '.join(borrowing)}: this noise draws on other topics, and those differ. {cause}"
    if learners := {s.label for s in (a, b) if s.planned and s.planned.learns_from_corpus}:
        labels = ", ".join(sorted(learners))
        yield f"{labels} learnt from the corpus's other topics, and those differ."
