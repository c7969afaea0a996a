"""Each feature through the Python API, in one running program."""

import soundfile
from common import forget_cache, neural_model
from workloads import Steps, Workload

import forensic_gui as api


def _warm_up(w: Workload) -> None:
    api.rank(w.suspects[0], w.suspects[1:3])
    forget_cache()


def _in_a_case(w: Workload) -> Steps:
    yield "Save as a case", lambda: api.make_case(w.case, w.questioned, w.suspects)
    api.compare_case(w.case)
    yield "Open the cached case", lambda: api.compare_case(w.case)
    yield "Report", lambda: api.write_report(w.case, w.pdf, force=True)
    yield "Verify", lambda: api.verify_case(w.case, w.pdf)


def recording(w: Workload) -> Steps:
    _warm_up(w)
    yield "Segments", lambda: api.find_segments(*soundfile.read(w.questioned, dtype="float32"))
    yield "Open and rank", lambda: api.rank(w.questioned, w.suspects)
    yield "Pitch and formants", lambda: api.phonetics(w.questioned)
    yield "Separate the speakers", lambda: api.diarize(w.questioned, speakers=2)
    yield from _in_a_case(w)


def suspects(w: Workload) -> Steps:
    _warm_up(w)
    yield "Open and rank", lambda: api.rank(w.questioned, w.suspects)
    yield "Another threshold", lambda: api.rank(w.questioned, w.suspects, threshold=0.08)
    yield from _in_a_case(w)
    neural_model()
    yield "Add the neural model", lambda: api.rank(w.questioned, w.suspects)


def population(w: Workload) -> Steps:
    _warm_up(w)
    first, second = w.suspects[:2]
    chosen = {"population": w.population, "sex": "M"}
    yield "First LR", lambda: api.rank(w.questioned, [first], **chosen)
    yield "A new suspect's LR", lambda: api.rank(w.questioned, [second], **chosen)
    yield "Validate, once read", lambda: api.validate(**chosen)
