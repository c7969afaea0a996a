"""Functions on many of a case's recordings at once: their entries, originals and audio."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from forensic_gui.api.arguments import File, named
from forensic_gui.base.errors import Refusal
from forensic_gui.base.outputs import require_new
from forensic_gui.case.contents import Entries
from forensic_gui.case.entries import set_entries_of_many
from forensic_gui.case.finding import find_recording, speaker_called
from forensic_gui.engine import audio_exports
from forensic_gui.features.review.opening import open_case


def set_entries(case: File, entries: Mapping[str | int, Mapping[str, str]]) -> None:
    """Set entries, by each recording's name or number and then by entry, as one logged edit."""
    if not isinstance(entries, Mapping) or not all(
        isinstance(own, Mapping) and all(isinstance(text, str) for text in own.values())
        for own in entries.values()
    ):
        raise Refusal('Give texts by recording and entry: {"call.amr": {"exhibit": "Q1"}}.')
    with open_case(Path(case))[0] as session:
        texts: dict[int, dict[str, str]] = {}
        for name, own in entries.items():
            recording = find_recording(session.contents, str(name))
            texts.setdefault(recording.id, {}).update(named(Entries, dict(own)))
        session.store.apply(set_entries_of_many(texts))


def export_originals(
    case: File, folder: File, recordings: Sequence[str | int] | None = None, *, force: bool = False
) -> dict[str, Any]:
    """Copy the originals of some recordings, or of all, into a folder under their own names."""
    if isinstance(recordings, str | int | os.PathLike):
        raise Refusal("Give the recordings as a list of names or numbers.")
    with open_case(Path(case))[0] as session:
        chosen = session.contents.recordings
        if recordings is not None:
            chosen = [find_recording(session.contents, str(name)) for name in recordings]
        files = audio_exports.export_originals(session, chosen, Path(folder), _confirm(force))
    return audio_exports.exported_json(files)


def export_speaker_audio(
    case: File, speaker: str | int, folder: File, *, force: bool = False
) -> dict[str, Any]:
    """Write what is included of a speaker, who is given by name or by one of their recordings."""
    with open_case(Path(case))[0] as session:
        person = speaker_called(session.contents, str(speaker))
        files = audio_exports.export_speaker_audio(
            session, person.id, Path(folder), _confirm(force)
        )
    return audio_exports.exported_json(files)


def _confirm(force: bool) -> audio_exports.Confirm:
    def confirm(paths: Sequence[Path]) -> None:
        if not force:
            require_new(paths[0], "force=True")

    return confirm
