"""The Evidence menu: likelihood ratios, and work on corpora. Each dialog loads at its first use."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.engine.jobs import Lane
from forensic_gui.engine.session import Session
from forensic_gui.features.capture.corpus_export import export_corpus, guided_takes
from forensic_gui.features.populations.edits import set_population
from forensic_gui.ui import widgets
from forensic_gui.ui.likelihood.leaving_out import (
    ask_to_leave_out,
    ask_to_use_again,
    controls_in_use,
    controls_left_out,
)
from forensic_gui.ui.shell.actions import Actions
from forensic_gui.ui.shell.controller import CaseController
from forensic_gui.ui.shell.demo import offers_demo_population
from forensic_gui.ui.shell.export_menu import export_file
from forensic_gui.ui.shell.file_menu import Files
from forensic_gui.ui.shell.playback import Playback
from forensic_gui.ui.shell.workspace import Workspace
from forensic_gui.ui.widgets.asking import choose

_DISCLOSURE = (
    "The folder will hold the whole case, its neural model, and the embeddings and scores behind "
    "each likelihood ratio. With the population's audio, the other side can recompute those too. "
    "Include it only if you may pass on its speakers' voices."
)


def add_evidence_menu(
    window: QWidget,
    controller: CaseController,
    actions: Actions,
    workspace: Workspace,
    files: Files,
    playback: Playback,
) -> None:
    """Declare the Evidence menu, and connect the buttons elsewhere that lead to its actions."""

    def dialog(name: str, *more: object) -> None:
        controller.runner.submit(
            Lane.DIALOG,
            lambda _: resolve_name(f"forensic_gui.ui.{name}"),
            lambda kind: kind(window, controller, *more),
            key="dialog",
        )

    def disclose(with_audio: bool) -> None:
        def write(session: Session, path: Path, progress: Progress) -> None:
            from forensic_gui.features.review import disclosure

            disclosure.disclose(session, path, with_audio, progress)

        export_file(window, controller, "the case to a new folder", "disclosure", "", write)

    def ask_disclosure() -> None:
        answers = {
            "Without the audio": partial(disclose, False),
            "With it": partial(disclose, True),
        }
        if controller.contents.population:
            choose(window, _DISCLOSURE, answers)
        else:
            disclose(False)

    def changeable() -> object:
        return controller.writable and controller.contents.population

    add = partial(actions.add, "evidence")
    why = "A likelihood ratio needs a log that shows what was decided before it was seen."
    population = add(
        "evidence.population",
        "Reference population…",
        partial(
            files.in_a_case, why, partial(dialog, "likelihood.population_dialog:PopulationDialog")
        ),
        keys="Ctrl+Shift+P",
        picture="account-group-outline",
        when=lambda: controller.session,
    )
    synthetic = add(
        "evidence.demo_population",
        "Synthesise a population",
        files.add_demo_population,
        picture="flask-outline",
        when=lambda: offers_demo_population(controller),
    )
    synthetic.setToolTip("With controls, so that the demo has likelihood ratios")
    condition = add(
        "evidence.match_conditions",
        "Match the conditions…",
        lambda: dialog(
            "likelihood.condition_dialog:ConditionDialog",
            controller.session,
            controller.shown(),
            playback,
        ),
        picture="tune",
        when=lambda: changeable() and controller.shown(),
    )
    controls = workspace.validation.controls
    leave_out = add(
        "evidence.leave_out_control",
        "Leave a control out…",
        lambda: ask_to_leave_out(window, controller, controls.selected),
        when=lambda: changeable() and controls_in_use(controller.contents),
    )
    use_again = add(
        "evidence.use_control_again",
        "Use a control again…",
        lambda: ask_to_use_again(window, controller, controls.selected),
        when=lambda: changeable() and controls_left_out(controller.contents),
    )
    add(
        "evidence.remove_population",
        "Remove the population",
        lambda: controller.edit(set_population(None)),
        when=changeable,
    )
    add(
        "evidence.disclose",
        "Export for disclosure…",
        ask_disclosure,
        when=lambda: controller.session and controller.session.folder,
    )
    actions.separate("evidence")
    add(
        "evidence.library",
        "Population library…",
        partial(dialog, "populations.library_dialog:LibraryDialog"),
        picture="bookshelf",
    )
    model = add(
        "evidence.models",
        "Neural models…",
        partial(dialog, "shell.models_dialog:ModelsDialog"),
        picture="download-outline",
    )
    add(
        "evidence.validate",
        "Validate methods…",
        partial(dialog, "likelihood.validate_dialog:ValidateDialog"),
    )
    add("evidence.study", "Variability study…", partial(dialog, "study.dialog:StudyDialog"))
    add(
        "evidence.export_corpus",
        "Export guided takes as a corpus…",
        partial(
            export_file,
            window,
            controller,
            "the takes to a new folder",
            "corpus",
            "",
            export_corpus,
        ),
        when=lambda: guided_takes(controller.contents),
    )
    for row in (workspace.validation.buttons, workspace.headline.buttons):
        widgets.offer_while_available(row, synthetic)
    widgets.offer(workspace.validation.buttons, population, condition)
    widgets.offer(controls.buttons, leave_out, use_again)
    for panel in (workspace.headline, workspace.validation):
        panel.next_step.clicked.connect(population.trigger)
    workspace.headline.get_model.clicked.connect(model.trigger)
    workspace.headline.get_ratio.clicked.connect(population.trigger)
    workspace.tree.population_wanted.connect(population.trigger)
