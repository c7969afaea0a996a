"""The Evidence menu: likelihood ratios, and work on corpora. Each dialog loads at its first use."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtWidgets import QWidget

from forensic_gui.base.progress import Progress
from forensic_gui.case import edits
from forensic_gui.casework.corpora.corpus_export import export_corpus, guided_takes
from forensic_gui.casework.jobs import Lane
from forensic_gui.casework.session import Session
from forensic_gui.ui import widgets
from forensic_gui.ui.desk import Desk
from forensic_gui.ui.dialogs.asking import choose
from forensic_gui.ui.menus.exporting import export_file
from forensic_gui.ui.menus.files import Files
from forensic_gui.ui.menus.registry import Actions
from forensic_gui.ui.playback import Playback
from forensic_gui.ui.workspace import Workspace

_DISCLOSURE = (
    "The folder will hold the whole case, its neural model, and the embeddings and scores behind "
    "each likelihood ratio. With the population's audio, the other side can recompute those too. "
    "Include it only if you may pass on its speakers' voices."
)


def add_evidence_menu(
    window: QWidget,
    desk: Desk,
    actions: Actions,
    workspace: Workspace,
    files: Files,
    playback: Playback,
) -> None:
    def dialog(name: str, *more: object) -> None:
        desk.runner.submit(
            Lane.DIALOG,
            lambda _: resolve_name(f"forensic_gui.ui.dialogs.{name}"),
            lambda kind: kind(window, desk, *more),
            key="dialog",
        )

    def disclose(with_audio: bool) -> None:
        def write(session: Session, path: Path, progress: Progress) -> None:
            from forensic_gui.casework.evidence import disclosure

            disclosure.disclose(session, path, with_audio, progress)

        export_file(window, desk, "the case to a new folder", "disclosure", "", write)

    def ask_disclosure() -> None:
        answers = {
            "Without the audio": partial(disclose, False),
            "With it": partial(disclose, True),
        }
        choose(window, _DISCLOSURE, answers) if desk.contents.population else disclose(False)

    def changeable() -> object:
        return desk.writable and desk.contents.population

    add = partial(actions.add, "Evidence")
    why = "A likelihood ratio needs a log that shows what was decided before it was seen."
    population = add(
        "Reference population…",
        partial(files.in_a_case, why, partial(dialog, "population:PopulationDialog")),
        keys="Ctrl+Shift+P",
        picture="account-group-outline",
        when=lambda: desk.session,
    )
    condition = add(
        "Match the conditions…",
        lambda: dialog("condition:ConditionDialog", desk.session, desk.shown(), playback),
        picture="tune",
        when=lambda: changeable() and desk.shown(),
    )
    add("Remove the population", lambda: desk.edit(edits.set_population(None)), when=changeable)
    add("Export for disclosure…", ask_disclosure, when=lambda: desk.session and desk.session.folder)
    actions.separate("Evidence")
    model = add(
        "Neural models…", partial(dialog, "models:ModelsDialog"), picture="download-outline"
    )
    add("Validate methods…", partial(dialog, "experiments:ValidateDialog"))
    add("Variability study…", partial(dialog, "experiments:StudyDialog"))
    add(
        "Export guided takes as a corpus…",
        partial(
            export_file, window, desk, "the takes to a new folder", "corpus", "", export_corpus
        ),
        when=lambda: guided_takes(desk.contents),
    )
    widgets.offer(workspace.validation.buttons, population, condition)
    workspace.ranking.get_model.clicked.connect(model.trigger)
    workspace.ranking.get_ratio.clicked.connect(population.trigger)
    workspace.tree.population_wanted.connect(population.trigger)
