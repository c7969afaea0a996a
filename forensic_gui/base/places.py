"""Where the program keeps files outside any case."""

import os
from importlib import resources
from pathlib import Path

import platformdirs

_NAME = "forensic-gui"


def _chosen(part: str, default: Path) -> Path:
    home = os.environ.get("FORENSIC_GUI_HOME")
    return Path(home, part) if home else default


def user_folder() -> Path:
    """The user's private cache. Anything in it can be deleted."""
    return _chosen("cache", platformdirs.user_cache_path(_NAME, appauthor=False))


def data_folder() -> Path:
    """The user's preferences, and whatever else must last."""
    return _chosen("data", platformdirs.user_data_path(_NAME, appauthor=False))


def resource(name: str) -> Path:
    """A file or folder that ships with the program."""
    return Path(str(resources.files("forensic_gui.resources") / name))
