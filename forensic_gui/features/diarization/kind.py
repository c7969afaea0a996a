"""What the program proposed of who speaks when, as a result that a case stores."""

from dataclasses import dataclass

from forensic_gui.base.errors import naming
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.stored import stored, to_json
from forensic_gui.base.words import count
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.diarization import Diarization
from forensic_gui.case.store import text_sha256
from forensic_gui.engine.results import Result, ResultKind
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.diarization.conversation import Networks
from forensic_gui.features.diarization.separating import (
    DiarizationRequest,
    installed_networks,
    separate,
)
from forensic_gui.features.diarization.views import turn_rows
from forensic_gui.methods import ubm
from forensic_gui.methods.registry import BUILT_IN


@stored("recording", "name", "request", "proposal")
@dataclass(frozen=True)
class DiarizationResult(Result):
    """A proposal as the program made it. The examiner's corrections go to a copy of it."""

    recording: int
    name: str
    request: DiarizationRequest
    proposal: Diarization


def diarize(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    networks: Networks,
    request: DiarizationRequest,
    progress: Progress = unreported,
) -> DiarizationResult:
    """Who speaks when in one recording."""
    proposal = separate(speech_store, contents, recording, networks, request, progress)
    return DiarizationResult(
        recording.id,
        recording.name,
        request,
        proposal,
        fingerprint=_fingerprint(contents, recording.id),
        models={BUILT_IN: ubm.shipped().sha256} | networks.hashes,
    )


def diarize_and_record(
    session: Session,
    recording: Recording,
    networks: Networks,
    request: DiarizationRequest,
    progress: Progress = unreported,
) -> Diarization:
    """The program's proposal, which is put on the record before anyone can correct it."""
    result = diarize(session.speech_store, session.contents, recording, networks, request, progress)
    session.record(DIARIZATION, result)
    return result.proposal


def halves(
    session: Session, seen: Diarization, lane: int, progress: Progress = unreported
) -> Diarization:
    """One proposed speaker's sure turns, separated in two."""
    recording = session.contents.get(Recording, seen.recording)
    request = DiarizationRequest(speakers=2, within_s=tuple(seen.sure(lane)))
    with naming(seen.names[lane]):
        return diarize_and_record(session, recording, installed_networks(), request, progress)


def _fingerprint(contents: Contents, identifier: int) -> str:
    recording = contents.get(Recording, identifier)
    cuts = [(r.start_s, r.end_s, r.kind) for r in contents.cuts_of(identifier) if not r.proposed]
    heard = recording.name, recording.originals, recording.reading, recording.channel, cuts
    return text_sha256(to_json(heard))


def _recompute(
    speech_store: SpeechStore, contents: Contents, stored: DiarizationResult, progress: Progress
) -> DiarizationResult:
    networks = Networks.located(stored.models, speech_store.external.model_folders)
    recording = contents.get(Recording, stored.recording)
    return diarize(speech_store, contents, recording, networks, stored.request, progress)


def _categories(result: DiarizationResult) -> dict[str, str]:
    turns = enumerate(result.proposal.turns, 1)
    return {f"turn {number}": turn.doubt or "sure" for number, turn in turns}


def _summary(result: DiarizationResult) -> str:
    proposal = result.proposal
    return (
        f"{result.name}: {count(len(proposal.turns), 'turn')} of "
        f"{count(len(proposal.names), 'speaker')} found by {proposal.origin}"
    )


DIARIZATION = ResultKind(
    name="separation",
    title="Separation of speakers",
    result_type=DiarizationResult,
    recompute=_recompute,
    fingerprint=lambda contents, result: _fingerprint(contents, result.recording),
    categories=_categories,
    subject=lambda result: str(result.recording),
    summary=_summary,
    table=lambda result: [
        ["Start (s)", "End (s)", "Speaker", "Doubt"],
        *turn_rows(result.proposal),
    ],
    # A report shows the proposal as the examiner left it, which is an item of the case.
    for_report=lambda *_: [],
)
