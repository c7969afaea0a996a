"""The Help menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from forensic_gui import __version__
from forensic_gui.features.comparison.results import NOT_AN_IDENTIFICATION
from forensic_gui.ui.shell import keyboard
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.command_search import CommandSearch
from forensic_gui.ui.widgets.asking import choose

_ABOUT = f"""Forensic GUI {__version__}

Forensic voice comparison after A. Lipeika and J. Lipeikienė, “Speaker identification” (1993), and \
J. Ortega-García and others (1998). The built-in model was trained on LibriSpeech (© 2014 Vassil \
Panayotov, CC BY 4.0).

{NOT_AN_IDENTIFICATION}"""


def add_help_menu(window: QWidget, actions: Actions) -> None:
    """Declare the Help menu."""

    def read(page: str) -> None:
        from forensic_gui.ui.shell.manual import Manual

        (window.findChild(Manual) or Manual(window)).read(page)

    add = partial(actions.add, "help")
    add(
        "help.find_command",
        "Find a command…",
        lambda: CommandSearch(window, actions),
        keys="Ctrl+K",
        picture="magnify",
    )
    add(
        "help.manual",
        "Manual",
        partial(read, "README"),
        keys="F1",
        picture="book-open-page-variant-outline",
    )
    add(
        "help.first_case",
        "A first case",
        partial(read, "first-case"),
        picture="book-open-page-variant-outline",
    )
    add(
        "help.explain",
        "Explain what has the focus",
        partial(keyboard.explain, window),
        keys="Shift+F1",
    )
    actions.separate("help")
    add("help.licences", "Licences", partial(read, "licences"))
    add("help.about", "About", lambda: choose(window, _ABOUT, {}, "Close"))
