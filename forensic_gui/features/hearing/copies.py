"""A listening copy: a recording through its chain as a WAV file, with its recipe beside it."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.stored import to_stored
from forensic_gui.base.times import Span
from forensic_gui.base.versions import versions
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Recording
from forensic_gui.engine.listening import audible
from forensic_gui.engine.session import Session
from forensic_gui.features.hearing.processing import enhanced, found_hum, make_up_db
from forensic_gui.options.chain import BANDS_HZ, COPY_MARK, Chain

NOT_FOR_ANALYSIS = f"{COPY_MARK}. Processed for the ear. Not for analysis."
EVERYTHING = (0.0, float("inf"))
_LARGEST_WAV = 1 << 30  # samples of three bytes
_BLOCK_S = 10


def recipe_path(copy: Path) -> Path:
    """Where a copy's recipe is written."""
    return copy.parent / f"{copy.stem}.recipe.json"


def export_copy(
    session: Session,
    recording: Recording,
    chain: Chain,
    path: Path,
    span_s: Span = EVERYTHING,
    progress: Progress = unreported,
) -> dict[str, Any]:
    """Write and log the copy and its recipe, and give that. The caller asks before replacing."""
    if path.suffix.lower() != ".wav":
        raise Refusal(f"{printable(path.name)}: end the name in .wav.")
    for target in (path, recipe_path(path)):
        with naming(printable(target)):
            session.require_harmless(target)
            if target.is_dir():
                raise Refusal("that is a folder. Choose another name.")
    speech_store, contents = session.speech_store, session.contents
    original = audible(speech_store, contents, recording, progress)
    rate_hz, duration_s = original.rate_hz, len(original) / original.rate_hz
    with naming(recording.name):
        if not chain.active:
            raise Refusal("it has no listening chain. Set one, or export the original.")
        if not 0 <= span_s[0] < min(span_s[1], duration_s):
            raise Refusal(f"the selection must lie between 0 and {clock(duration_s)}.")
        speech_store.require_intact(recording.originals[-1])
    start, end = (round(min(time_s, duration_s) * rate_hz) for time_s in span_s)
    samples = enhanced(original, chain)

    def write(target: Path) -> None:
        container = "WAV" if end - start < _LARGEST_WAV else "RF64"
        with (
            target.open("wb") as file,
            soundfile.SoundFile(
                file.fileno(), "w", rate_hz, 1, "PCM_24", format=container, closefd=False
            ) as out,
        ):
            out.comment = f"{NOT_FOR_ANALYSIS} The original's SHA-256 is {recording.sha256}."
            for first in range(start, end, _BLOCK_S * rate_hz):
                progress((first - start) / (end - start))
                block = samples[first : min(first + _BLOCK_S * rate_hz, end)]
                try:
                    out.write(np.asarray(block, np.float32))
                except (soundfile.LibsndfileError, AssertionError) as error:
                    raise Refusal("it could not be written. Is the disk full?") from error

    hum = found_hum(original, chain.hum)
    recipe = {
        "notice": NOT_FOR_ANALYSIS,
        "case": contents.details.number,
        "recording": recording.name,
        "exhibit": recording.entries.exhibit,
        "original_sha256": recording.originals[-1],
        "reading": to_stored(recording.reading),
        "channel": speech_store.excerpt(contents, recording).number,
        "start_s": start / rate_hz,
        "end_s": end / rate_hz,
        "sample_rate": rate_hz,
        "steps": str(chain),
        "chain": to_stored(chain),
        "equaliser_hz": list(BANDS_HZ),
        "hum_hz": hum and round(hum.frequency_hz, 2),
        "make_up_db": round(make_up_db(original, chain), 2),
        "versions": versions(),
    }
    stretch = f"{clock(start / rate_hz, 2)}–{clock(end / rate_hz, 2)} of {recording.name}"
    session.export(path, f"a listening copy, not for analysis, of {stretch} ({chain})", write)
    recipe |= {"copy": printable(path.name), "copy_sha256": sha256_of(path)}
    text = json.dumps(recipe, indent=1, ensure_ascii=False)
    session.export(
        recipe_path(path), "the listening copy's recipe", lambda to: to.write_text(text, "utf-8")
    )
    return recipe
