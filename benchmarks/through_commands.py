"""Each feature through the command line, with the program's start included."""

from functools import partial

from common import command_seconds, forget_cache, neural_model
from workloads import Steps, Workload

import forensic_gui


def _step(title: str, *arguments: object) -> tuple[str, partial[tuple[float, int]]]:
    return title, partial(command_seconds, *arguments)


def _in_a_case(w: Workload) -> Steps:
    forensic_gui.make_case(w.case, w.questioned, w.suspects)
    command_seconds("case", "new", other := w.scratch / "other")
    yield _step("Save as a case", "case", "add", other, w.questioned, *w.suspects, "--questioned")
    command_seconds("compare", w.case)
    yield _step("Open the cached case", "compare", w.case)
    yield _step("Report", "report", w.case, "--out", w.pdf, "--force")
    yield _step("Verify", "verify", w.case, "--report", w.pdf)


def recording(w: Workload) -> Steps:
    yield _step("Segments", "segments", w.questioned, "--json")
    forget_cache()
    yield _step("Open and rank", "rank", w.questioned, *w.suspects)
    yield _step("Pitch and formants", "phonetics", w.questioned)
    yield _step("Separate the speakers", "diarize", w.questioned, "--speakers", 2)
    yield from _in_a_case(w)


def suspects(w: Workload) -> Steps:
    ranking = "rank", w.questioned, *w.suspects
    yield _step("Open and rank", *ranking)
    yield _step("Another threshold", *ranking, "--threshold", 0.08)
    yield from _in_a_case(w)
    neural_model()
    yield _step("Add the neural model", *ranking)


def population(w: Workload) -> Steps:
    chosen = "--population", w.population, "--sex", "M"
    yield _step("First LR", "rank", w.questioned, w.suspects[0], *chosen)
    yield _step("A new suspect's LR", "rank", w.questioned, w.suspects[1], *chosen)
    yield _step("Validate, once read", "validate", *chosen)
