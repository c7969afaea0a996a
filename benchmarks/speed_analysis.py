"""The analysis through the API and the command line, beside its peers in the same run."""

from dataclasses import replace

import numpy as np
import parselmouth
import soundfile
from common import SCRATCH, command_seconds, files, header, long_speech, row, seconds
from scipy.spatial.distance import cdist

from forensic_gui import find_segments
from forensic_gui.base.settings import DEFAULTS, RATE_HZ
from forensic_gui.case.edits import Owner
from forensic_gui.casework.compare import Lineup, compare
from forensic_gui.casework.intake import Arrival
from forensic_gui.casework.session import Session
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.lpc import cepstra
from forensic_gui.methods.lipeika import cepstral_distance
from forensic_gui.methods.method import Context


def segments() -> None:
    header("Samples to segments, gate included", "Times real time", "Praat's LPC alone", "Ratio")
    for name, length_s in (("15 s", 15), ("10 minutes", 600), ("1 hour", 3600)):
        speech = long_speech(length_s)
        sound = parselmouth.Sound(speech.astype(float), RATE_HZ)
        # Praat's window is Gaussian and twice its stated length, so this is a 25 ms frame.
        command = (sound, "To LPC (autocorrelation)", 10, 0.0125, 0.005, 50)
        ours = seconds(lambda speech=speech: find_segments(speech, RATE_HZ), 9)
        praat = seconds(lambda command=command: parselmouth.praat.call(*command))
        row(name, f"{length_s / ours:,.0f}", f"{length_s / praat:,.0f}", f"{praat / ours:.1f}")


def ranking() -> None:
    header("100 suspects of 45 s against 15 s", "Seconds")
    arrivals = [Arrival(files("clean")[-1], Owner("questioned"), "questioned")]
    arrivals += [Arrival(path, Owner("suspect"), path.name) for path in files("known")[:100]]
    with Session.unsaved() as session:
        row("Hash and decode", f"{seconds(lambda: session.add(arrivals), 1):.2f}")
        bench, contents = session.bench, session.contents
        row("First comparison", f"{seconds(lambda: compare(bench, contents), 1):.2f}")
        row("All columns, once analysed", f"{seconds(lambda: compare(bench, contents)):.2f}")
        moved = (
            contents.with_settings(replace(DEFAULTS, threshold=0.068 + n / 1000)) for n in range(9)
        )
        row("After a threshold change", f"{seconds(lambda: compare(bench, next(moved))):.2f}")

        lineup, plain = Lineup(bench, contents), replace(DEFAULTS, equal_frames=False)
        questioned, *voices = (person.voice for person in lineup.questioned + lineup.suspects)

        def with_cdist() -> None:
            ours, *theirs = (
                cepstra(v[0].features(plain, FULL_BAND).models.predictor, 20).T
                for v in (questioned, *voices)
            )
            for table in (2 * cdist(ours, frames, "sqeuclidean") for frames in theirs):
                table.min(axis=0).mean() + table.min(axis=1).mean()

        context = Context(plain, together=True)
        ours = seconds(lambda: cepstral_distance([questioned], voices, context, lambda _: None))
        row(
            "Equation 5 alone; ratio to SciPy's `cdist`",
            f"{ours:.3f}; {seconds(with_cdist) / ours:.1f}",
        )


def command(title: str, *arguments: object) -> None:
    taken_s, peak = command_seconds(*arguments)
    row(title, f"{taken_s:.2f}", f"{peak / 1e6:.0f}")


def command_line() -> None:
    header("Command", "Seconds", "Peak memory (MB)")
    hour, case, known = SCRATCH / "hour.wav", SCRATCH / "case", files("known")[120:130]
    with soundfile.SoundFile(hour, "w", 48_000, 2, "PCM_16") as file:
        for part in np.split(long_speech(3600, 48_000), 60):
            file.write(np.outer(part, [0.9, 0.6]))
    command("`--help`", "--help")
    command("`rank`, ten suspects", "rank", files("clean")[0], *known)
    command("The same, cached", "rank", files("clean")[0], *known)
    command("`segments`, one hour of 48 kHz stereo", "segments", hour)
    command("The same, cached", "segments", hour)
    command("`case new`", "case", "new", case)
    command("`case add`, that hour", "case", "add", case, hour, "--questioned")
    command("`case add`, ten recordings", "case", "add", case, *known, "--suspect", "A")
    command("`compare`", "compare", case)
    folders = [files(name)[0].parents[1] for name in ("telephone", "known")]
    command(
        "`score`, 181 by 181 files",
        "score",
        "--questioned",
        folders[0],
        "--known",
        folders[1],
        "--out",
        SCRATCH / "s.csv",
    )


if __name__ == "__main__":
    segments()
    ranking()
    command_line()
