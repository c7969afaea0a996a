"""The published model files that the program knows, and what any model is called."""

from dataclasses import dataclass

from forensic_gui.base.stored import stored

SPEAKER, SEGMENTATION = "speaker", "segmentation"
HASH_SHOWN = 12
"""The digits of a SHA-256 by which a list tells models apart."""


@stored("name", "source")
@dataclass(frozen=True)
class ModelLabel:
    """What a model is called, and where it came from."""

    name: str
    source: str

    def __str__(self) -> str:
        return f"“{self.name}” (source: {self.source})"


UNRECORDED = ModelLabel("unnamed", "none was recorded")
"""The label of a model that was imported, or put into a case, before models had names."""


@dataclass(frozen=True)
class Pin:
    """A published model file that the program knows, and where it comes from."""

    job: str
    name: str
    licence: str
    repository: str
    file: str
    revision: str
    size: int
    sha256: str
    loader: str
    """What refuses a file that cannot do this job, within this package."""

    @property
    def label(self) -> ModelLabel:
        place = f"huggingface.co/{self.repository}, {self.file}"
        return ModelLabel(self.name, f"{place}, revision {self.revision[:7]}, {self.licence}")


PINS = {
    SPEAKER: Pin(
        "Comparing voices",
        "3D-Speaker CAM++",
        "Apache-2.0",
        "csukuangfj/speaker-embedding-models",
        "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
        "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
        28_281_164,
        "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
        "speaker:Network",
    ),
    SEGMENTATION: Pin(
        "Finding speech, turns and overlap",
        "pyannote segmentation 3.0",
        "MIT",
        "onnx-community/pyannote-segmentation-3.0",
        "onnx/model.onnx",
        "733a93b6473d019a773298e08cefa686894b1854",
        5_986_908,
        "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
        "segmentation:Segmenter",
    ),
}


def pinned_label(sha256: str) -> ModelLabel | None:
    """The pin's label, if this is the hash of a pinned file."""
    return next((pin.label for pin in PINS.values() if pin.sha256 == sha256), None)


@dataclass(frozen=True)
class NamedModel:
    """A model as people and reports know it."""

    sha256: str
    label: ModelLabel

    def __str__(self) -> str:
        return f"{self.label}, SHA-256 {self.sha256}"

    @property
    def title(self) -> str:
        """Its name, told apart from any other model of that name."""
        return f"{self.label.name} ({self.sha256[:HASH_SHOWN]})"

    def json(self) -> dict[str, str]:
        return {"name": self.label.name, "source": self.label.source, "sha256": self.sha256}
