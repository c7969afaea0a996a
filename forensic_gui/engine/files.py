"""Work on files that belong to no case, for the command line and the Python API."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.case.contents import Recording
from forensic_gui.case.edits import Owner
from forensic_gui.engine.intake import Arrival, Rejection, arrivals
from forensic_gui.engine.session import Session
from forensic_gui.options.reading import MAX_RATE_HZ, RawFormat, Reading


@dataclass(frozen=True)
class Choices:
    """How to read the files of one request: what holds for all, and for single files."""

    channel: int | None = None
    channels: Mapping[Path, int] = field(default_factory=dict)
    reading: Reading = Reading()
    readings: Mapping[Path, Reading] = field(default_factory=dict)

    @classmethod
    def by_file(
        cls,
        *,
        channels: Mapping[Path | None, int],
        raws: Mapping[Path | None, RawFormat],
        tracks: Mapping[Path | None, int],
        rates_hz: Mapping[Path | None, int],
        ignore_edit_list: bool,
    ) -> Choices:
        """From each option's values by file. The one for every file has the key None."""

        def reading(path: Path | None) -> Reading:
            return Reading(
                raws.get(path, raws.get(None)),
                tracks.get(path, tracks.get(None)),
                ignore_edit_list,
                rates_hz.get(path, rates_hz.get(None)),
            )

        return cls(
            channels.get(None),
            {path: number for path, number in channels.items() if path},
            reading(None),
            {path: reading(path) for path in (*raws, *tracks, *rates_hz) if path},
        )

    def applied(self, found: Sequence[Arrival]) -> list[Arrival]:
        """The channel for all is passed over by a mono file, unless that is the only file."""
        paths = {arrival.path.resolve() for arrival in found}
        for path in (*self.channels, *self.readings):
            if path.resolve() not in paths:
                raise Refusal(f"{printable(path)} has an option, but is not among the files.")
        channels = {path.resolve(): number for path, number in self.channels.items()}
        readings = {path.resolve(): reading for path, reading in self.readings.items()}
        return [
            replace(
                arrival,
                channel=channels.get(
                    arrival.path.resolve(), self.channel if len(found) == 1 else None
                ),
                fallback_channel=self.channel,
                reading=readings.get(arrival.path.resolve(), self.reading),
            )
            for arrival in found
        ]


@contextmanager
def opened(
    file: str, choices: Choices, progress: Progress = unreported
) -> Iterator[tuple[Session, Recording]]:
    """One file, as the only recording of a temporary case."""
    with Session.unsaved() as session:
        arrival = Arrival(Path(file), Owner("questioned"), printable(file))
        session.add_all(choices.applied([arrival]), progress)
        yield session, session.contents.recordings[0]


def read_channel(file: str, choices: Choices) -> tuple[Samples, int]:
    """The chosen channel at the file's own rate, and that rate."""
    with opened(file, choices) as (session, recording), naming(recording.name):
        number = session.speech_store.excerpt(session.contents, recording).number
        return session.speech_store.widest(recording, number, MAX_RATE_HZ)


def add_people(
    session: Session,
    questioned: str,
    suspects: Sequence[str],
    choices: Choices,
    progress: Progress = unreported,
) -> list[Rejection]:
    """Each is named as typed."""
    unknown = Arrival(Path(questioned), Owner("questioned"), printable(questioned))
    known, rejected = arrivals(map(Path, suspects), Owner("suspect"), names=suspects)
    return rejected + session.add(choices.applied([unknown, *known]), progress)
