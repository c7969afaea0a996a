"""Live takes on their way into a case. They wait in its `takes` folder until they are in."""

import math
import secrets
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import msgspec

from forensic_gui.audio.take import TakeFiles
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import sha256_of
from forensic_gui.base.stored import from_json
from forensic_gui.case.contents import Recording
from forensic_gui.case.edits import Mark, Owner
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.session import Session
from forensic_gui.features.capture.recorder import JOURNAL, Capture, Journal, take_paths
from forensic_gui.features.quality.examination import examine

_DROPOUT_MARGIN_S = 0.03  # left out on either side of a dropout. Set by judgement
_EMPTY_BYTES = 100
_ROOM_FOR_A_TAKE_BYTES = 1 << 30  # an hour at 48 kHz, and its copy among the originals


def record_take(
    session: Session,
    capture: Capture,
    seconds: float = math.inf,
    started: Callable[[], None] = lambda: None,
) -> tuple[Journal, list[Recording]]:
    """Record until the capture is stopped, and add a recording for each microphone."""
    session.store.require_writable()
    if session.folder is None:
        raise Refusal(
            "Save the work as a case first, so that a take is safe from its first second."
        )
    with naming(session.folder.takes):
        session.folder.takes.mkdir(exist_ok=True)
    session.folder.make_room(_ROOM_FOR_A_TAKE_BYTES)
    out = session.folder.takes / f"{secrets.token_hex(8)}.wav"
    journal = capture.run(out, seconds, started=started)
    try:
        return journal, _keep(session, out, journal)
    except Refusal as cause:
        raise Refusal(
            f"{journal.interruption or cause} The take is safe in {session.folder.takes}, and is "
            "added when the case is next opened."
        ) from cause


def shortcomings(session: Session, kept: list[Recording]) -> list[str]:
    """What the examiner must learn while the speaker is still there, such as a dead microphone."""
    found = (examine(session.speech_store, session.contents, recording)[0] for recording in kept)
    return [
        one.problem or f"{one.name}: {one.quality}"
        for one in found
        if one.problem or (one.quality and one.quality.verdict == "unfit")
    ]


def recover_takes(session: Session) -> list[str]:
    """Add any take that a crash left. Gives what to tell the examiner."""
    if session.folder is None or not session.store.writable:
        return []
    news = []
    for found in sorted(session.folder.takes.glob(f"*{JOURNAL}")):
        try:
            with naming(found):
                journal = from_json(found.read_bytes(), Journal)
            out = found.with_name(found.name.removesuffix(JOURNAL) + ".wav")
            kept = _keep(session, out, journal)
            news += [f"Recovered an interrupted take: {recording.name}." for recording in kept]
        except (Refusal, msgspec.DecodeError) as cause:
            news.append(f"An interrupted take is still waiting in {found.parent}. {cause}")
    return news


def _keep(session: Session, out: Path, journal: Journal) -> list[Recording]:
    purpose, channels = journal.purpose, journal.setup.channels
    marks = tuple(
        Mark(
            max(d.start_s - _DROPOUT_MARGIN_S, 0), d.end_s + _DROPOUT_MARGIN_S, "exclude", "dropout"
        )
        for d in journal.dropouts
    )
    day, _, time = journal.started[:19].partition("T")
    title = f"{purpose.entries.task or 'Take'} {day} {time.replace(':', '.')}"
    before = {recording.id for recording in session.contents.recordings}
    every = TakeFiles.of(out, channels)
    for index, (channel, files) in enumerate(zip(channels, every, strict=True)):
        with naming(files.analysed):
            if not files.analysed.exists() or files.analysed.stat().st_size < _EMPTY_BYTES:
                continue
            origin, sha256 = journal.describe(channel), sha256_of(files.analysed)
        if any(sha256 in e.summary and origin in e.summary for e in session.store.snapshot.log):
            continue  # it was added just before a crash
        microphone = "".join(purpose.microphones[index : index + 1]) or f"channel {channel}"
        arrival = Arrival(
            files.analysed,
            Owner(purpose.role, purpose.speaker),
            f"{title} channel {channel}.wav" if len(channels) > 1 else f"{title}.wav",
            entries=replace(
                purpose.entries,
                microphone=microphone,
                date=day,
                source=f"Recorded live from {journal.setup.device}",
            ),
            marks=marks,
            origin=origin,
            full_quality=files.full_quality,
        )
        session.add_all([arrival])
    with naming(out.parent):
        for path in take_paths(out, journal.setup):
            path.unlink(missing_ok=True)
    return [recording for recording in session.contents.recordings if recording.id not in before]


def todays_session() -> str:
    """The default name of a recording session: today's local date."""
    return datetime.now().date().isoformat()
