"""The Analysis menu."""

from functools import partial

from forensic_gui.base.cache import Cache
from forensic_gui.base.places import user_folder
from forensic_gui.base.settings import DEFAULTS
from forensic_gui.case import edits
from forensic_gui.casework.jobs import Lane
from forensic_gui.methods.registry import METHODS
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.menus.registry import Actions


def add_analysis_menu(desk: Desk, actions: Actions) -> None:
    def order_by(name: str) -> None:
        desk.edit(edits.set_method(name))

    def clear_cache() -> None:
        desk.runner.submit(
            Lane.FILES,
            lambda _: Cache(user_folder()).clear(),
            lambda _: desk.informed.emit("The cache is empty."),
        )

    titles = {name: method.title for name, method in METHODS.items()}
    actions.choice(
        "Analysis",
        "Order the ranking by",
        titles,
        order_by,
        lambda: desk.contents.analysis.method,
        lambda: desk.writable,
    )
    add = partial(actions.add, "Analysis", when=lambda: desk.session)
    add("Reset the settings", lambda: desk.try_settings(DEFAULTS))
    add("Compare again", desk.recompare, keys="F5")
    add("Cancel running work", desk.runner.cancel, keys="Ctrl+.")
    actions.separate("Analysis")
    actions.add("Analysis", "Clear the cache of files outside cases", clear_cache)
