"""The parts of the names under which a case stores what it computed from a population.

Every spelling here is part of the case format, and must never change. Some look like Python, which
is how format 1 spelled them, but none follows from the code. Whatever is added to a name later must
leave it as it is while the new field has its default.
"""

from collections.abc import Sequence

from forensic_gui.options.condition import Condition
from forensic_gui.options.detections import Detection
from forensic_gui.options.reading import Reading
from forensic_gui.options.settings import DEFAULTS, Settings

_SETTINGS_BY_PAPER = {
    1993: {
        "threshold": "Threshold {}",
        "min_length_ms": "Minimum length {} ms",
        "frame_ms": "Frame {} ms",
        "step_ms": "Step {} ms",
        "order": "LPC order {}",
        "pre_emphasis": "Pre-emphasis {}",
        "cepstral_terms": "Cepstral terms {}",
        "voiced_only": "Voiced speech only {}",
        "common_band": "Common band {}",
        "equal_frames": "Equal frame counts {}",
    },
    1998: {"deltas": "Derivatives {}", "mean_subtraction": "Mean subtraction {}"},
}


def settings_name(settings: Settings, paper: int | None) -> str:
    """The settings of one paper's method that depart from the defaults. Other methods have none."""
    spellings = _SETTINGS_BY_PAPER[paper] if paper else {}
    departures = [
        spelling.format(_setting_value(getattr(settings, field)))
        for field, spelling in spellings.items()
        if getattr(settings, field) != getattr(DEFAULTS, field)
    ]
    return ", ".join(departures) or "default settings"


def _setting_value(value: float) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}"


def condition_name(condition: Condition) -> str:
    """A simulated recording condition."""
    return (
        f"Condition(codec='{condition.codec}', low_hz={condition.low_hz}, "
        f"high_hz={condition.high_hz}, snr_db={condition.snr_db}, "
        f"reverberation_s={condition.reverberation_s}, microphone_db={condition.microphone_db})"
    )


def reading_name(reading: Reading) -> str:
    """How a file is read."""
    raw = "None"
    if reading.raw is not None:
        raw = (
            f"RawFormat(encoding='{reading.raw.encoding}', rate_hz={reading.raw.rate_hz}, "
            f"channels={reading.raw.channels})"
        )
    whole = ", ignore_edit_list=True" if reading.ignore_edit_list else ""
    rate = f", rate_hz={reading.rate_hz}" if reading.rate_hz else ""
    return f"Reading(raw={raw}, track={reading.track}{whole}{rate})"


def speech_name(
    originals: Sequence[str],
    reading: Reading,
    channel: int,
    included: list[list[int]],
    overruled: Sequence[Detection] = (),
) -> str:
    """The included spans, in samples, of one channel of the originals with these hashes."""
    name = f"{tuple(originals)} {reading_name(reading)} {channel} {included}"
    for detection in overruled:
        name += f" not {detection.kind} {detection.start_s:.2f}-{detection.end_s:.2f}"
    return name
