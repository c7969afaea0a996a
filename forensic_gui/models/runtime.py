"""Running an ONNX model."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.base.outputs import note_read
from forensic_gui.models.kinds import Shape


class Runtime:
    """A call takes one thread, and several may run at once."""

    def __init__(self, path: Path, sha256: str) -> None:
        # The official builds report to their maker unless this is set before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        note_read(path)
        data = path.read_bytes()  # a model that is given as bytes cannot name files beside it
        if hashlib.sha256(data).hexdigest() != sha256:
            raise Refusal("The model file no longer matches its SHA-256. Import it again.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session: Any = onnxruntime.InferenceSession(
                data, options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # its errors have no common base
            raise Refusal(
                "The model cannot be loaded: the file is not ONNX, or is damaged."
            ) from error
        self.inputs: dict[str, Shape] = {
            tensor.name: tuple(size if isinstance(size, int) else None for size in tensor.shape)
            for tensor in self._session.get_inputs()
        }
        self.outputs: list[str] = [tensor.name for tensor in self._session.get_outputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, inputs: Mapping[str, Samples], output_name: str) -> Samples:
        """The output of that name, for inputs that are given by their names."""
        try:
            output: Samples = self._session.run([output_name], dict(inputs))[0]
        except Exception as error:
            raise Refusal("The model does not take the input that its job needs.") from error
        return output
