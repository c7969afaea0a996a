"""A corpus: a folder for each speaker, and an optional table about its recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from forensic_gui.audio.decode import read_audio
from forensic_gui.audio.library import Format, decode_channel
from forensic_gui.audio.stream import Stream
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.words import normalised
from forensic_gui.case.population import Labels
from forensic_gui.engine.intake import recordings_in, subfolders
from forensic_gui.features.populations.corpus_table import labelled, told_by_table
from forensic_gui.methods.sound import Signal
from forensic_gui.options.reading import Reading

MOST_S = 600
"""How much of the start of each recording is used."""
MOST_FILES = 50_000
# The fewest with which ten folds hold two speakers each, and the number from which Cllr's interval
# becomes narrow enough to tell methods apart.
LEAST_SPEAKERS = 20
ADVISED_SPEAKERS = 50


@dataclass(frozen=True)
class CorpusFile:
    """One recording of a corpus."""

    path: Path
    name: str
    """Its path within the corpus."""
    labels: Labels
    session_given: bool = False
    """Whether a table says which recording session it is from."""

    @property
    def stem(self) -> PurePosixPath:
        return PurePosixPath(normalised(self.name)).with_suffix("")


def read_corpus(folders: Sequence[Path]) -> list[CorpusFile]:
    """Several folders join by speaker and recording session, and share what their tables say."""
    items = [item for folder in folders for item in _read_folder(folder)]
    sexes: dict[str, str] = {}
    for labels in (item.labels for item in items if item.labels.sex):
        if sexes.setdefault(labels.speaker, labels.sex) != labels.sex:
            raise Refusal(f"The tables give both sexes for {labels.speaker}. Correct one of them.")
    told = {i.stem: i.labels.session for i in items if i.labels.session != session_of(i.name)}
    return [
        replace(
            item,
            labels=replace(
                item.labels,
                sex=sexes.get(item.labels.speaker, ""),
                session=told.get(item.stem, item.labels.session)
                if item.labels.session == session_of(item.name)
                else item.labels.session,
            ),
        )
        for item in items
    ]


def session_of(name: str) -> str:
    """A file is a recording session, unless it lies in a folder of its own within the speaker's."""
    path = PurePosixPath(normalised(name))
    return path.parts[1] if len(path.parts) > 2 else path.stem


def _read_folder(folder: Path) -> list[CorpusFile]:
    with naming(printable(folder)):
        if loose := recordings_in(folder):
            raise Refusal(
                f"{printable(loose[0].name)} is in no speaker's folder. A corpus has a folder for "
                "each speaker, with the recordings in it. For a population, the library can label "
                "it instead."
            )
        paths = [p for own in subfolders(folder) for p in recordings_in(own, recursive=True)]
        if not 0 < len(paths) <= MOST_FILES:
            raise Refusal(
                f"it holds {len(paths):,} recordings in speakers' folders. A corpus has from 1 to "
                f"{MOST_FILES:,}."
            )
        found = {}
        for path in paths:
            name = printable(path.relative_to(folder).as_posix())
            found[name] = Labels(normalised(name.partition("/")[0]), session_of(name))
        told = told_by_table(folder, found)
    return [
        CorpusFile(
            path, name, labelled(labels, told.get(name, {})), "session" in told.get(name, {})
        )
        for path, (name, labels) in zip(paths, found.items(), strict=True)
    ]


def load(path: Path) -> Signal:
    """The start of a corpus's recording, in memory: a corpus would overflow the cache."""

    def decoded(number: int) -> tuple[Format, list[Samples]]:
        def gathered(stream: Stream) -> tuple[Format, list[Samples]]:
            blocks: list[Samples] = []
            found, _, _ = decode_channel(stream, number, None, blocks.append, most_s=MOST_S)
            return found, blocks

        return read_audio(path, Reading(), gathered)

    found, blocks = decoded(1)
    if found.only_signal is None:
        raise Refusal(
            "its channels differ and may carry different people. Save the speaker's alone."
        )
    if found.only_signal != 1:
        _, blocks = decoded(found.only_signal)
    return Signal(np.concatenate(blocks)[: MOST_S * found.sample_rate], found.sample_rate)
