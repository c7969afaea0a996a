"""Steps that the end-to-end tests and the manual's pictures share."""

import shutil

from forensic_gui.ui.widgets.forms import TextForm


def start_case(user, path):
    user.push("file.new_case", user.window)
    user.type(user.dialog.findChild(TextForm).inputs["number"], "2027/31")
    user.push("OK")
    user.name_file(path)


def add(user, command, folder, files):
    """`files` has each file by the name that the examiner gave it."""
    folder.mkdir(exist_ok=True)
    copies = [
        shutil.copyfile(path, folder / f"{name}{path.suffix}") for name, path in files.items()
    ]
    user.choose(command)
    user.name_files(copies)


def choose_population(user, corpora):
    user.choose("evidence.population")
    user.type(user.dialog.form.folder.box, corpora.earlier)
    user.type(user.dialog.form.questioned.box, corpora.telephone)
    user.dialog.form.origin.show_origin("recorded", "")
    for answer in user.dialog.fit.answers.values():
        user.type(answer, "s")
    user.dialog.fit.separate_sessions.setChecked(True)
    user.push("Log and compute")
    return {row.name: row.lr for row in user.controller.ranking.rows}
