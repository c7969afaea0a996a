"""The kinds of speaker model, and how a file's kind is told.

A kind says what the model takes. A model that is given another kind's input still runs, and gives
worse embeddings with no sign of it. So a kind is told only from what its maker's export writes.
"""

from collections.abc import Mapping
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.options.condition import WIDE_RATE_HZ

Shape = tuple[int | None, ...]
"""The size of each axis of a tensor. None stands for any size."""

THREE_D_SPEAKER, WESPEAKER = "3d-speaker", "wespeaker"
REDIMNET2, WAVEFORM = "redimnet2", "waveform"
_KIND_KEY = "framework"  # in a file's metadata, as sherpa-onnx's exports have it
_EMBEDDING_NAMES = ("embedding", "embs")


class Kind(NamedTuple):
    """What one family of speaker models takes."""

    title: str
    axes: tuple[int | str, ...]
    """Of its input: a size, or the name of an axis whose size varies."""
    input_name: str | None
    """What its own export script calls the input."""

    def fits(self, shape: Shape) -> bool:
        """Whether an input of this shape takes one recording of any length."""
        if not shape:  # the file does not declare one, and a trial run must show it
            return True
        if len(shape) != len(self.axes):
            return False
        return all(
            size is None or size == (1 if axis == "batch" else axis)
            for size, axis in zip(shape, self.axes, strict=True)
        )


KINDS = {
    # speakerlab/bin/export_speaker_embedding_onnx.py in modelscope/3D-Speaker
    THREE_D_SPEAKER: Kind("3D-Speaker", ("batch", "frames", 80), "feature"),
    # wespeaker/bin/export_onnx.py in wenet-e2e/wespeaker
    WESPEAKER: Kind("WeSpeaker", ("batch", "frames", 80), "feats"),
    # scripts/export_models.py in mediainbox/redimnet2-onnx
    REDIMNET2: Kind("ReDimNet2 without its front end", ("batch", 1, 72, "frames"), "features"),
    # No name or shape shows the sample rate that such a model expects.
    WAVEFORM: Kind("Waveform at 16 kHz, within ±1", ("batch", "samples"), None),
}


def kind_of(inputs: Mapping[str, Shape], metadata: Mapping[str, str]) -> str:
    """The kind that a file's metadata states, or else that its input's name and shape show."""
    if len(inputs) != 1:
        raise Refusal(f"The model has {len(inputs)} inputs, and a speaker model must have one.")
    rate = metadata.get("sample_rate", str(WIDE_RATE_HZ))
    if rate != str(WIDE_RATE_HZ):
        raise Refusal(f"The model is for audio at {rate[:20]} Hz. Only 16 kHz models are run.")
    ((name, shape),) = inputs.items()
    fitting = [key for key, kind in KINDS.items() if kind.fits(shape)]
    takes = f"The model takes “{name[:40]}” of shape {_written(shape)}"
    if (stated := metadata.get(_KIND_KEY)) is not None:
        if stated not in KINDS:
            raise Refusal(f"The model is from “{stated[:40]}”, whose features are not built in.")
        if stated not in fitting:
            raise Refusal(f"{takes}, but the kind {stated} has {_written(KINDS[stated].axes)}.")
        return stated
    if not fitting:
        shapes = ", ".join(dict.fromkeys(_written(kind.axes) for kind in KINDS.values()))
        raise Refusal(
            f"{takes}. A speaker model must take speech of any length as one of {shapes}."
        )
    for key in fitting:
        if KINDS[key].input_name == name:
            return key
    options = " or ".join(f"--kind {key}" for key in fitting)
    raise Refusal(
        f"{takes}, which does not show how speech is prepared for it. If you know, import it with "
        f"{options}, or choose its kind under Evidence, Neural models."
    )


def embedding_output(outputs: list[str]) -> str:
    """The name of the output that is the embedding."""
    named = outputs if len(outputs) == 1 else [own for own in outputs if own in _EMBEDDING_NAMES]
    if len(named) != 1:
        raise Refusal(
            f"Which of the model's {len(outputs)} outputs is the embedding cannot be told. Export "
            "it with only that one, or name that one “embedding”."
        )
    return named[0]


def states_kind(metadata: Mapping[str, str]) -> bool:
    """Whether a file's metadata says what kind it is."""
    return _KIND_KEY in metadata


def kind_stamp(kind: str) -> bytes:
    """Bytes that, added to the end of an ONNX file, state this kind in its metadata.

    The kind moves every embedding, so it must be part of what the file's hash stands for. Protocol
    buffers merge what is appended, and `metadata_props` is field 14 of ONNX's `ModelProto`.
    """

    def field(number: int, content: bytes) -> bytes:
        return bytes([number << 3 | 2, len(content)]) + content

    return field(14, field(1, _KIND_KEY.encode()) + field(2, kind.encode()))


def _written(axes: tuple[int | str | None, ...]) -> str:
    return f"[{', '.join('any' if axis is None else str(axis) for axis in axes)}]"
