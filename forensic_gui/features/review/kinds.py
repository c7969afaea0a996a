"""Every kind of result. This one list drives `verify`, the disclosure and the report."""

from typing import Any

from forensic_gui.engine.results import ResultKind
from forensic_gui.features.comparison.kind import COMPARISON
from forensic_gui.features.diarization.kind import DIARIZATION
from forensic_gui.features.phonetics.kind import PHONETICS
from forensic_gui.features.sensitivity.kind import SENSITIVITY

KINDS: tuple[ResultKind[Any], ...] = (COMPARISON, SENSITIVITY, DIARIZATION, PHONETICS)
