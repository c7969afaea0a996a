"""The system libraries that Linux needs beside the Python packages.

The set-up scripts read this before any package is installed, so it uses the standard library only.
"""

import ctypes

# Each library with its Debian and Ubuntu package.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
}
SOUND_LIBRARIES = {"libportaudio.so.2": "libportaudio2"}


def missing(libraries: dict[str, str]) -> dict[str, str]:
    """Those of the system's libraries that cannot be loaded, each with its Debian package."""
    absent = {}
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            absent[library] = package
    return absent


def remedy(absent: dict[str, str]) -> str:
    """What to tell a user whose computer lacks these libraries."""
    return (
        f"This computer lacks {', '.join(absent)}. On Debian or Ubuntu run: sudo apt-get install "
        f"{' '.join(absent.values())}. Elsewhere, install the packages that provide those files."
    )
