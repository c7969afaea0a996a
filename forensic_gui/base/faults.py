"""Faults in the program itself: the traceback goes to a file, and the user gets a sentence."""

import traceback
from contextlib import suppress
from datetime import datetime

from forensic_gui import __version__
from forensic_gui.base.errors import Refusal
from forensic_gui.base.places import user_folder


def unexpected(error: BaseException) -> Refusal:
    """Write an error that nothing foresaw to errors.log, and give the refusal to show for it."""
    path = user_folder() / "errors.log"
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            print(datetime.now().astimezone().isoformat(), __version__, file=log)
            traceback.print_exception(error, file=log)
    return Refusal(
        f"The program met an unexpected error ({type(error).__name__}: {error}). "
        f"The details are in {path}."
    )
