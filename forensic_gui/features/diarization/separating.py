"""Proposing who speaks when in a recording."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.stored import stored
from forensic_gui.base.times import Span
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.diarization import Diarization, Doubt, Turn, joined
from forensic_gui.dsp import spans
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.speech_store import SpeechStore, included_spans
from forensic_gui.features.diarization.conversation import Conversation, Networks, Voices
from forensic_gui.methods.speech import Speech
from forensic_gui.methods.windows import MOST_SPEAKERS
from forensic_gui.models import installation
from forensic_gui.models.pins import SEGMENTATION, SPEAKER
from forensic_gui.options.settings import RATE_HZ

_KEPT_UP_TO_S = 7200  # what was heard takes about 0.2 GB an hour


@stored("speakers", "sample_s", "within_s")
@dataclass(frozen=True)
class DiarizationRequest:
    """What the examiner asked for. By default that is every speaker there seems to be."""

    speakers: int | None = None
    sample_s: Span | None = None
    """To find only the voice that speaks there."""
    within_s: tuple[Span, ...] | None = None
    """To separate only these stretches."""


def installed_networks(*, built_in: bool = False) -> Networks:
    """Those that are installed, unless none is wanted."""
    if built_in:
        return Networks()
    return Networks.located(
        {role: installation.installed(role) for role in (SPEAKER, SEGMENTATION)}
    )


def _origin(networks: Networks) -> str:
    named = [f"{role} model {sha256[:12]}" for role, sha256 in networks.hashes.items()]
    return f"the program ({', '.join(named) or 'built-in method'})"


def _scope(
    speech_store: SpeechStore, contents: Contents, recording: Recording, progress: Progress
) -> Speech:
    """What the examiner included by hand. An earlier proposal does not narrow the next."""
    excerpt = speech_store.excerpt(contents, recording, progress)
    own = [region for region in contents.regions_of(recording.id) if not region.proposed]
    included = included_spans(own, excerpt.channel.format, len(excerpt.speech.samples))
    same = np.array_equal(included, excerpt.speech.included)
    return excerpt.speech if same else excerpt.speech.including(included)


def separate(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    networks: Networks,
    request: DiarizationRequest = DiarizationRequest(),
    progress: Progress = unreported,
) -> Diarization:
    """All speakers or, with a sample from this same recording, only that voice."""
    speakers, sample_s = request.speakers, request.sample_s
    if speakers is not None and not 1 <= speakers <= MOST_SPEAKERS:
        raise Refusal(f"The number of speakers must be from 1 to {MOST_SPEAKERS}.")
    if sample_s is not None and not 0 <= sample_s[0] < sample_s[1]:
        raise Refusal(f"A sample cannot run from {sample_s[0]:g} s to {sample_s[1]:g} s.")
    with naming(recording.name):
        speech = _scope(speech_store, contents, recording, part(progress, 0, 0.05))
        if request.within_s is not None:
            within = spans.in_units(list(request.within_s), RATE_HZ)
            speech = speech.including(spans.intersect(speech.included, within))
        heard = speech.stage(
            "conversation",
            networks,
            lambda: Conversation(speech, networks, part(progress, 0.05, 0.9)),
            keep=int(len(speech.samples) < _KEPT_UP_TO_S * RATE_HZ),
        )
        if sample_s is None:
            return _proposal(
                heard.separate(speakers, part(progress, 0.9, 1)), recording, _origin(networks)
            )
        end_s = len(speech.samples) / RATE_HZ
        sample = range(*(round(CELLS_PER_S * min(max(time_s, 0), end_s)) for time_s in sample_s))
        origin = (
            f"{_origin(networks)}, from the sample at "
            f"{clock(sample.start / CELLS_PER_S)}–{clock(sample.stop / CELLS_PER_S)}"
        )
        found = _proposal(heard.find(sample, part(progress, 0.9, 1)), recording, origin)
        return replace(found, names=("This voice",))


def _proposal(voices: Voices, recording: Recording, origin: str) -> Diarization:
    def turns(lane: int) -> Iterator[Turn]:
        own = (voices.speaker == lane) | (voices.second == lane)
        kinds: dict[Doubt, np.ndarray] = {
            "": ~voices.doubtful,
            "doubtful": voices.doubtful & ~voices.overlap,
            "overlap": voices.overlap,
        }
        for doubt, mask in kinds.items():
            yield from (
                Turn(a / CELLS_PER_S, b / CELLS_PER_S, lane, doubt)
                for a, b in spans.runs(own & mask).tolist()
            )

    lanes = range(int(voices.speaker.max()) + 1)
    names = tuple(f"Speaker {lane + 1}" for lane in lanes)
    own = joined(t for n in lanes for t in turns(n))
    duration_s = len(voices.speaker) / CELLS_PER_S + 0.01
    return Diarization(0, recording.id, recording.channel, round(duration_s, 2), origin, names, own)
