"""Where a case finds what is not one of its own recordings: a population's audio, and models."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from forensic_gui.base.cache import Cache
from forensic_gui.case.population import Population
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.engine.locations import remember, remembered


@dataclass(frozen=True)
class ExternalSources:
    """The places outside a case's originals that its results may draw on."""

    open_cache: Callable[[], Cache]
    """For what is made from a population alone, which other cases can use too."""
    stored_array: Callable[[str], StoredArray | None]
    """What the case stores under a name, for when the audio is not at hand."""
    disclosed: Path | None = None
    """The folder of models and audio that came with the case."""
    runs_disclosed_models: bool = False
    """Whether a model that came with the case may be run. Opening a case never does that."""
    chosen_files: dict[str, Path] = field(default_factory=dict)
    """The files that the user chose in this session, by hash."""

    @property
    def model_folders(self) -> list[Path]:
        return [self.disclosed] if self.runs_disclosed_models and self.disclosed else []

    def remember(self, population: Population) -> None:
        """Keep, for later sessions, where the chosen files of a population are."""
        # Another case may use the same population with other controls.
        paths = remembered(population, "", dict[str, bytes]) or {}
        hashes = {member.sha256 for member in population.recordings} & self.chosen_files.keys()
        paths |= {sha256: bytes(self.chosen_files[sha256]) for sha256 in hashes}
        remember(population, "", paths)

    def recall(self, population: Population) -> None:
        """Take the files that are remembered for a population as chosen in this session."""
        for sha256, path in (remembered(population, "", dict[str, bytes]) or {}).items():
            self.chosen_files.setdefault(sha256, Path(os.fsdecode(path)))

    def locate(self, population: Population) -> Mapping[str, Path]:
        """Each member's and control's file by its hash, or nothing unless all are there."""
        remembered_paths = remembered(population, "", dict[str, bytes]) or {}
        known = {sha256: Path(os.fsdecode(path)) for sha256, path in remembered_paths.items()}
        known |= self.chosen_files
        paths = {}
        for sha256 in (member.sha256 for member in population.recordings):
            places = self.disclosed and self.disclosed / sha256, known.get(sha256)
            if (path := next((p for p in places if p and p.is_file()), None)) is None:
                return {}
            paths[sha256] = path
        return paths
