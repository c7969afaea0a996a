"""What was changed after a likelihood ratio had been seen, and whether that moved one."""

from collections.abc import Iterator
from typing import NamedTuple

from forensic_gui.base.words import count
from forensic_gui.case.contents import Contents
from forensic_gui.case.integrity import history
from forensic_gui.case.population import Population
from forensic_gui.engine.verification import other_software
from forensic_gui.features.comparison.compare import compared_parts
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.results import Comparison
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.suspect_checks import CONTRADICTED
from forensic_gui.features.scoring.scorer import settings_of_method
from forensic_gui.methods.registry import METHODS


class LateChanges(NamedTuple):
    """The changes to what an LR rests on, once it had been seen or withheld.

    A new suspect is none, unless the suspects had contradicted the population.
    """

    entries: list[tuple[int, str]]
    """The number and the summary of each one's log entry."""
    moves: list[str]
    """A sentence for each LR that was seen before one of them, and now reads otherwise."""
    reframed: bool
    """Whether the propositions or the verbal scale are not those under which an LR was seen."""

    @property
    def matter(self) -> bool:
        return bool(self.moves) or self.reframed

    def summary(self) -> str:
        """How many there were, and what came of them."""
        outcome = "That moved no LR as it is reported."
        if self.moves:
            outcome = f"That moved an LR. {self.moves[0]}"
        if self.reframed:
            outcome += " The propositions or the verbal scale were changed."
        changes = count(len(self.entries), "change")
        return f"After a likelihood ratio had been seen, {changes} to its basis followed. {outcome}"


def late_changes(material: Material) -> LateChanges | None:
    """None if all was settled before any LR was seen."""
    entries, seen, before = [], set[int](), Contents()
    contradicted = False
    for entry, contents in history(material.snapshot.log):
        # One more suspect can lift a contradiction, so after one, every recording counts.
        watched = seen | {r.speaker for r in contents.recordings} if contradicted else seen
        if seen and contents is not before and _basis(contents, watched) != _basis(before, watched):
            entries.append((entry.number, _what_changed(before, contents) or entry.summary))
        if (result := material.earlier.get(entry.number)) and _was_assessed(result):
            for ranking in result.rankings:
                seen |= {ranking.speaker, *(row.speaker for row in ranking.rows)}
            contradicted = _is_contradicted(result)
        before = contents
    if not entries:
        return None
    last_change, present = entries[-1][0], material.comparison
    earlier = {n: r for n, r in material.earlier.items() if n < last_change and _was_assessed(r)}
    return LateChanges(
        entries,
        list(_moves(earlier, present)),
        any(_framing(own) != _framing(present) for own in earlier.values()),
    )


def _was_assessed(comparison: Comparison) -> bool:
    """An LR that the controls, the suspects or its validation withheld is a result too."""
    return comparison.has_ratios or bool(comparison.validations)


def _is_contradicted(comparison: Comparison) -> bool:
    problems = (row.lr.problem for ranking in comparison.rankings for row in ranking.rows if row.lr)
    return any(problem.startswith(CONTRADICTED) for problem in problems if problem)


def _what_changed(before: Contents, after: Contents) -> str:
    """What differs in the population, if anything. Its log entry repeats all that was said."""
    if before.population is None or after.population is None:
        return ""
    old, new = _described(before.population), _described(after.population)
    sentences = []
    for title in new | old:
        now, then = (own.get(title, "none").rstrip(".") for own in (new, old))
        if now != then:
            sentences.append(f"{title}: {now} (before: {then}).")
    return " ".join(sentences)


def _described(population: Population) -> dict[str, str]:
    controls = population.controls
    return {
        "Population": f"{population}, hash {population.digest[:12]}",
        **dict(population.facts()),
        "Controls": f"{controls}, hash {controls.digest[:12]}" if controls else "none",
        "Method": METHODS[population.method].title,
        "Same speaker": f"“{population.same}”",
        "Different speaker": f"“{population.different}”",
        "Verbal scale": str(population.scale),
    }


def _basis(contents: Contents, speakers: set[int]) -> object:
    population, analysis = contents.population, contents.analysis
    own = [r for r in contents.recordings if r.speaker in speakers]
    settings = population and settings_of_method(population.method, analysis.settings)
    return population, analysis.model, settings, [compared_parts(contents, r) for r in own]


def _framing(comparison: Comparison) -> object:
    framework = comparison.framework
    return framework and (framework.same, framework.different, framework.scale)


def _moves(earlier: dict[int, Comparison], present: Comparison) -> Iterator[str]:
    """Each different value is given once, with the log entry at which it was first seen."""
    told = set()
    for number, result in earlier.items():
        for ranking, row in ((r, row) for r in result.rankings for row in r.rows if row.lr):
            still_ranked = present.ranking(ranking.speaker)
            still_there = still_ranked.row(row.speaker) if still_ranked else None
            then, now = (
                wording.short(row.lr),
                wording.short(still_there.lr if still_there else None),
            )
            if then == now or (ranking.speaker, row.speaker, then) in told:
                continue
            told.add((ranking.speaker, row.speaker, then))
            where = f"log entry {number}"
            if maker := other_software(result.versions, present.versions):
                where += f", by {maker}"
            yield f"For {row.name} and “{ranking.name}” it was {then} ({where}), and is now {now}."
