"""Downloading a pinned model from Hugging Face."""

import io
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import sha256_of
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.models.installation import install
from forensic_gui.models.pins import PINS, Pin

_LONGEST_WAIT_S = 3600


def download(role: str, progress: Progress = unreported) -> str:
    """The program's only use of the network."""
    pin = PINS[role]
    with naming(pin.name), tempfile.TemporaryDirectory(prefix="forensic-gui-") as folder:
        path = _fetch(pin, folder, part(progress, 0, 0.9))
        if sha256_of(path) != pin.sha256:
            raise Refusal("what arrived is not the pinned file, and was discarded. Try again.")
        return install(role, path, part(progress, 0.9, 1))


def _fetch(pin: Pin, folder: str, progress: Callable[[float], None]) -> Path:
    # The hub's other protocol cannot be cancelled, and keeps a cache and logs of its own.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    # The client's connection overflows on a limit of weeks, which the environment may ask for.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_S)

    class Watcher(tqdm):  # type: ignore[misc]
        def __init__(self, *values: Any, **options: Any) -> None:
            super().__init__(*values, **options | {"file": io.StringIO()})

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(min(self.n / pin.size, 1))

    try:
        return Path(
            hf_hub_download(
                pin.repository,
                pin.file,
                revision=pin.revision,
                cache_dir=folder,
                token=False,
                endpoint=os.environ.get("HF_ENDPOINT"),
                tqdm_class=Watcher,
            )
        )
    except Exception as error:  # the hub's client raises many kinds, and they change
        progress(0)
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
        raise Refusal(
            f"the download failed ({cause}). Try again, or fetch {pin.file} from "
            f"huggingface.co/{pin.repository} on another machine and import it."
        ) from error
