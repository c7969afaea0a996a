"""The demonstration: synthetic voices that go through the same analysis as any evidence."""

from forensic_gui.base.places import resource
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.case.contents import Details, Entries
from forensic_gui.case.edits import Owner
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.session import Session

NOTICE = "These voices are synthetic. No real person speaks."


def open_demo(progress: Progress = unreported) -> Session:
    """An unsaved case with the synthetic voices that ship with the program."""
    session = Session.unsaved(
        Details(
            "Demo (synthetic voices)",
            question="Which suspect's voice is closest to the questioned voice?",
            notes=NOTICE,
        ),
        for_ranking=True,
    )
    arrivals = []
    for path in sorted(resource("demo").glob("*.flac")):
        letter = path.stem.removeprefix("synthetic-suspect-")
        suspect = Owner("suspect", f"Synthetic suspect {letter.upper()}")
        owner = Owner("questioned") if letter == path.stem else suspect
        entries = Entries(source="Formant synthesiser")
        arrivals.append(Arrival(path, owner, path.name, entries=entries, origin="Part of the demo"))
    session.add_all(arrivals, progress)
    return session
