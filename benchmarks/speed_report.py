"""The report and its verification. Give a folder to keep the PDFs in."""

import sys
from pathlib import Path

import soundfile
from common import SCRATCH, command_seconds, files, header, long_speech, row, seconds

from forensic_gui.base.layout import Layout
from forensic_gui.base.settings import RATE_HZ
from forensic_gui.case.contents import Details
from forensic_gui.case.edits import Owner
from forensic_gui.casework.intake import Arrival
from forensic_gui.casework.reporting.making import export_report
from forensic_gui.casework.reporting.material import gather
from forensic_gui.casework.session import Session


def measure(title: str, questioned: Path, suspects: int, out: Path) -> None:
    case, pdf = SCRATCH / title, out / f"{title}.pdf"
    known = (files("known") + files("background"))[:suspects]
    with Session.create(case, Details(title, "Examiner")) as session:
        arrivals = [
            Arrival(path, Owner("suspect", f"Suspect {n}"), path.name)
            for n, path in enumerate(known, 1)
        ]
        session.add([Arrival(questioned, Owner("questioned"), questioned.name), *arrivals])
        session.compare()
        open_s = seconds(lambda: export_report(session, gather(session), Layout(), pdf), 1)
    report_s = seconds(
        lambda: command_seconds("report", case, "--out", pdf), 5 if suspects == 10 else 1
    )
    verify_s, _ = command_seconds("verify", case, "--report", pdf)
    row(
        title,
        f"{open_s:.1f}",
        f"{report_s:.1f}",
        f"{pdf.stat().st_size / 1e6:.2f}",
        f"{verify_s:.1f}",
    )


def main() -> None:
    out = Path(sys.argv[1]) if sys.argv[1:] else SCRATCH
    soundfile.write(hour := SCRATCH / "hour.wav", long_speech(3600), RATE_HZ)
    header("Case", "Report, case open (s)", "`report` (s)", "Size (MB)", "`verify` (s)")
    for title, suspects in (("1 suspect", 1), ("10 suspects", 10), ("200 suspects", 200)):
        measure(title, files("clean")[-1], suspects, out)
    measure("One hour against 3 suspects", hour, 3, out)


if __name__ == "__main__":
    main()
