"""Starting the window, or saying what is missing before Qt can abort."""

import ctypes
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.base.system import QT_LIBRARIES, X11_LIBRARIES, missing, remedy


def has_display() -> bool:
    """Whether a window could be shown on a screen."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform.startswith(("offscreen", "minimal")):
        return False
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def launch(paths: Sequence[Path] = (), *, demo: bool = False) -> None:
    """Run the window, with the demo or some files. A missing display or library is refused."""
    if sys.platform == "linux":
        _check_linux()
    from forensic_gui.ui.shell.application import run

    run(paths, demo=demo)


def _check_linux() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or has_display()):
        raise Refusal(
            "There is no display for the window. `forensic-gui --help` lists the other commands."
        )
    on_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if absent := missing(QT_LIBRARIES | (X11_LIBRARIES if on_x11 else {})):
        raise Refusal(remedy(absent))
    if on_x11:
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
        # It stays open: an X server resets, and turns Qt away, when its last client leaves.
        if xcb.xcb_connection_has_error(connection):
            raise Refusal(f"The display {os.environ.get('DISPLAY', '')} cannot be opened.")
