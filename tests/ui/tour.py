"""Visits every stage, panel and dialog. Each generator yields a name and what is on show."""

from PySide6.QtWidgets import QApplication, QFileDialog, QTabWidget

from forensic_gui.engine.jobs import Lane
from forensic_gui.ui.shell.manual import Manual
from forensic_gui.ui.shell.stages import STAGES

# These open a dialog though their labels have no ellipsis.
ANSWERING = ("report.verify_case", "help.explain", "help.about")


def stages(user):
    """Each stage, with each of its tabs in turn."""
    for stage in STAGES:
        user.choose(f"view.stage.{stage}")
        yield stage, user.window
        for tabs in user.workspace.findChildren(QTabWidget):
            first = tabs.currentIndex()
            for index in range(tabs.count()) if tabs.isVisible() else ():
                if index != first and tabs.isTabVisible(index):
                    tabs.setCurrentIndex(index)
                    user.wait()
                    yield f"{stage}-{tabs.tabText(index).split()[0].lower()}", user.window
            tabs.setCurrentIndex(first)
    user.choose("view.stage.compare")
    user.click(user.workspace.waveforms.settings.more)
    yield "compare-settings", user.window
    user.click(user.workspace.waveforms.settings.more)


def settle(user):
    """Wait for all work but the microphone's, which goes on while its dialog is open."""
    user.qtbot.wait(20)
    jobs = user.controller.runner
    user.until(
        lambda: any(job.lane is Lane.CAPTURE for job in jobs.jobs) or not user.controller.busy, 120
    )


def dismiss(user):
    while dialog := QApplication.activeModalWidget():
        dialog.reject()
        user.wait()


def dialogs(user, prefix=""):
    """The dialog of each action that is available. Choosing a file is the system's own."""
    commands = user.window.commands
    user.choose("view.stage.listen")
    for command in (own for own in commands.ids if own.startswith(prefix)):
        user.workspace.view.canvas.select((1, 3))
        action = commands[command]
        if action.isEnabled() and (action.text().endswith("…") or command in ANSWERING):
            user.choose(command, wait=False)
            settle(user)
            if not isinstance(user.dialog, QFileDialog):
                yield command, user.dialog
            dismiss(user)
    user.choose("help.manual")
    yield "help.manual", (manual := user.window.findChild(Manual))
    manual.close()


def dialogs_of_files(user, recordings, labels, headerless):
    """Those that follow the choice of a file. The window must be empty."""
    user.choose("file.open_recordings")
    user.name_files(recordings)
    yield "file.open_recordings", user.dialog
    user.push("OK")
    for command, path in (("regions.import", labels), ("file.save_as_case", None)):
        user.choose(command)
        if path:
            user.name_file(path)
        yield command, user.dialog
        dismiss(user)
    user.drop([headerless])
    yield "refusal", user.window
    user.click(user.window.files.intake.explain)
    yield "headerless", user.dialog
    dismiss(user)
    user.choose("file.close")
    yield "file.close", user.dialog
    user.push("Discard")
