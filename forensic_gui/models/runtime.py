"""Running an ONNX model."""

import hashlib
import os
from pathlib import Path
from typing import Any

from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal


class Runtime:
    """A call takes one thread, and several may run at once."""

    def __init__(self, path: Path, sha256: str) -> None:
        # The official builds report to their maker unless this is set before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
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
        self.inputs: list[str] = [found.name for found in self._session.get_inputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, values: Samples) -> Samples:
        try:
            output: Samples = self._session.run(None, {self.inputs[0]: values})[-1]
        except Exception as error:
            raise Refusal("The model does not take the input that its job needs.") from error
        return output
