"""The Compare menu."""

from functools import partial

from forensic_gui.base.cache import Cache
from forensic_gui.base.places import user_folder
from forensic_gui.case import edits
from forensic_gui.engine.jobs import Lane
from forensic_gui.methods.registry import METHODS
from forensic_gui.options.settings import DEFAULTS
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController


def add_compare_menu(controller: CaseController, actions: Actions) -> None:
    """Declare the Compare menu: the method, the settings, running work and the cache."""

    def order_by(name: str) -> None:
        controller.edit(edits.set_method(name))

    def clear_cache() -> None:
        controller.runner.submit(
            Lane.IMPORT,  # not during an import, which is writing to that cache
            lambda _: Cache(user_folder()).clear(),
            lambda _: controller.informed.emit("The cache is empty."),
        )

    titles = {name: method.title for name, method in METHODS.items()}
    actions.choice(
        "analysis",
        "analysis.order_by",
        "Order the ranking by",
        titles,
        order_by,
        lambda: controller.contents.analysis.method,
        lambda: controller.writable,
    )
    add = partial(actions.add, "analysis", when=lambda: controller.session)
    add("analysis.reset_settings", "Reset the settings", lambda: controller.try_settings(DEFAULTS))
    add("analysis.compare_again", "Compare again", controller.recompare, keys="F5")
    add("analysis.cancel", "Cancel running work", controller.runner.cancel, keys="Ctrl+.")
    actions.separate("analysis")
    actions.add(
        "analysis", "analysis.clear_cache", "Clear the cache of files outside cases", clear_cache
    )
