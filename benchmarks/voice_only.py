"""Whether only the voice is compared: tones, music, rooms, pitch, copies and the band of `score`.

Give the names of the parts to run, or none for all. `FORENSIC_GUI_MUSIC` may name a folder of more
music, to try pieces that no constant was set on.
"""

import csv
import os
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from pathlib import Path

import numpy as np
import soundfile
from common import DATA, SCRATCH, command_seconds, files, header, load, neural_model, row
from scipy import signal

import forensic_gui
from forensic_gui.base.arrays import Samples
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import copies, spans
from forensic_gui.dsp.resample import resample
from forensic_gui.features.phonetics.tracks import find_tracks
from forensic_gui.methods.plausibility import apparent_speed, is_whisper
from forensic_gui.methods.speech import Speech
from forensic_gui.options.detections import LEFT_OUT
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.options.tracking import Tracking

sys.path.append(str(Path(__file__).parents[1]))
from tests.interference import STYLES, TONES, before, by_telephone, music, tone, under, whispered

SPEAKERS = 8
ORDINARY = (
    *("clean", "telephone", "room", "known"),
    *("accented/questioned", "accented/telephone", "an4/questioned", "an4/telephone"),
)
Change = Callable[[Samples, int], Samples]
"""From a recording and the number of its trial to the recording with something added."""


def excerpt_of(path: Path, trial: int) -> Samples:
    """15 s of a piece of music, from another place in each trial."""
    samples, rate_hz = soundfile.read(path, dtype="float32", always_2d=True)
    start = (trial + 1) * len(samples) // (SPEAKERS + 3)
    played = np.resize(np.roll(samples.mean(axis=1), -start), 15 * rate_hz)
    return resample(played, rate_hz, RATE_HZ)


def disturbances() -> Iterator[tuple[str, Change]]:
    """Each thing that two calls may share beside a voice."""
    yield "Nothing", lambda speech, _: speech
    yield "Tones, 3 s", lambda speech, n: before(speech, tone(TONES[-1 - n], 3, n))
    yield "Two-tone signalling, 3 s", lambda x, n: before(x, tone("two-tone signalling", 3, n))
    yield "Tones over speech", lambda x, n: under(x, np.pad(tone(TONES[-1 - n], 3), 60_000), 7)
    pieces = {
        f"`{path.stem}`": partial(excerpt_of, path) for path in sorted(DATA.glob("sounds/music*"))
    }
    pieces["Synthetic music"] = lambda n: music(STYLES[n % len(STYLES)], 15, 100 + n)
    if folder := os.environ.get("FORENSIC_GUI_MUSIC"):
        more = sorted(Path(folder).iterdir())
        pieces["Other music"] = lambda n: excerpt_of(more[n % len(more)], n)
    for name, piece in pieces.items():
        yield f"{name}, 5 s alone", lambda x, n, piece=piece: before(x, piece(n)[: 5 * RATE_HZ])
        yield f"{name}, 10 dB down", lambda x, n, piece=piece: under(x, piece(n), 10)
    for path in sorted(DATA.glob("sounds/room*")):
        response = load(path)
        yield f"`{path.stem}`", lambda x, _, h=response: signal.fftconvolve(x, h)[: len(x)]


def wrong_callers() -> None:
    """Eight men. Each in turn is questioned, and shares a disturbance with the next one's call."""
    neural_model()
    by_speaker: dict[str, list[Path]] = {}
    for path in files("clean"):
        by_speaker.setdefault(path.parent.name, []).append(path)
    men = [own for name, own in by_speaker.items() if name[0] == "M" and len(own) > 1][:SPEAKERS]
    methods = ("lpc-cepstral", "gmm-ubm", "neural")

    @cache
    def call(speaker: int, session: int, change: Change | None, trial: int, line: bool) -> Path:
        samples = load(men[speaker][session])
        samples = change(samples, trial).astype(np.float32) if change else samples
        path = SCRATCH / f"call-{call.cache_info().currsize}.wav"
        soundfile.write(path, by_telephone(samples, "gsm") if line else samples, RATE_HZ, "FLOAT")
        return path

    def outcomes(change: Change, trial: int, line: bool) -> Iterator[tuple[str, bool]]:
        innocent = (trial + 1) % SPEAKERS
        known = [call(n, 1, None, 0, line) for n in range(SPEAKERS)]
        known[innocent] = call(innocent, 1, change, trial, line)
        ranking = forensic_gui.rank(call(trial, 0, change, trial, line), known, method="neural")
        for method in methods:
            first = max(ranking["ranking"], key=lambda r: r["scores"].get(method, -np.inf))
            if first["suspect"] == str(known[innocent]):
                yield method, method in first["unreliable_methods"]

    for line in (False, True):
        title = "By telephone" if line else "Clean"
        header(f"{title}: that caller first, of eight (unmarked)", *(f"`{m}`" for m in methods))
        for name, change in disturbances():
            wrong = Counter(own for n in range(SPEAKERS) for own in outcomes(change, n, line))
            row(name, *(f"{wrong[m, True] + wrong[m, False]} ({wrong[m, False]})" for m in methods))


def _marks(path: Path) -> tuple[list[str], int, int]:
    """What is detected in a file, and its cells of speech: those taken, and all."""
    speech = Speech(load(path))
    kinds: list[str] = [k for k in (*LEFT_OUT, "background-music") if len(speech.detected(k))]
    if is_whisper(speech):
        kinds.append("whisper")
    if apparent_speed(speech) != 1:
        kinds.append("speed")
    voiced = speech.scan.voicing().voiced
    left_out = spans.mask(spans.union(*map(speech.detected, LEFT_OUT)), len(voiced))
    return kinds, int(np.sum(voiced & left_out)), int(voiced.sum())


def ordinary() -> None:
    """What the detectors find where there is nothing to find."""
    header("Ordinary recordings", "Files", "Marked", "As", "Voiced speech taken")
    for corpus in ORDINARY:
        kinds, taken, cells = zip(*parallel_map(_marks, files(corpus)), strict=True)
        counts = Counter(kind for own in kinds for kind in own).most_common()
        marked = np.mean([bool(own) for own in kinds])
        listed = ", ".join(f"{kind} {number}" for kind, number in counts)
        row(f"`{corpus}`", len(kinds), f"{marked:.1%}", listed, f"{sum(taken) / sum(cells):.2%}")


def odd_voices() -> None:
    """What the detectors find where there is something to find."""
    recordings = [load(path) for path in files("clean")[::3]]

    def share(test: Callable[[Speech], bool], change: Callable[[Samples], Samples]) -> str:
        return f"{np.mean(parallel_map(lambda x: test(Speech(change(x))), recordings)):.0%}"

    header("Every third `clean` file", "Flagged or refused")
    row("Whispered", share(lambda s: is_whisper(s) or not s.net_speech_s(), whispered))
    for speed in (0.5, 8000 / 11_025, 11_025 / 8000, 2):
        played = partial(resample, from_hz=RATE_HZ * speed, to_hz=RATE_HZ)
        flagged = share(lambda s: apparent_speed(s) != 1 or not s.net_speech_s(), played)
        row(f"At {speed:.2f} times the speed", flagged)


def pitch() -> None:
    """The mean pitch of men through a steep telephone band and AMR, against the original's."""

    def ratio(path: Path) -> float:
        samples = load(path)
        tracks = (find_tracks(Speech(x), Tracking()) for x in (by_telephone(samples), samples))
        heard, original = (np.mean(own.hz[:, 0]) if len(own.hz) else np.nan for own in tracks)
        return float(heard / original)

    header("Men", "Files", "Within 10%", "Lowest and highest ratio")
    for corpus in ("clean", "an4/questioned", "accented/questioned"):
        ratios = np.array(
            parallel_map(ratio, [p for p in files(corpus) if p.parent.name[0] == "M"])
        )
        extremes = f"{np.nanmin(ratios):.2f}, {np.nanmax(ratios):.2f}"
        row(f"`{corpus}`", len(ratios), f"{np.mean(np.abs(ratios - 1) < 0.1):.1%}", extremes)


def _people(path: Path) -> set[str]:
    """Who speaks in a file. The calls are spliced from two speakers of the other folders."""
    corpus = path.relative_to(DATA / "speech").parts[0]
    if corpus == "calls":
        return set(path.stem.split("-"))
    if corpus == "transcribed":
        return {path.stem.removesuffix("-telephone")}
    if corpus in ("accented", "an4", "sentences", "words"):
        return {f"{corpus} {path.parent.name}"}
    return {path.parent.name}


def shared_audio() -> None:
    """Copies that must be found, and then every pair of different speakers."""
    recordings = [load(path) for path in files("clean")[::3]]
    traces = parallel_map(lambda samples: Speech(samples).trace(), recordings)

    def found(speed: float, line: bool) -> str:
        def is_found(index: int) -> bool:
            copy = resample(recordings[index][12_345:], RATE_HZ * speed, RATE_HZ)
            copy = by_telephone(copy, "gsm") if line else copy
            return copies.share_audio(traces[index], Speech(copy).trace())

        return f"{np.mean(parallel_map(is_found, range(len(traces)))):.0%}"

    speeds = (0.9, 0.97, 1, 1.003, 1.02, 1.1)
    header("Trimmed copies found, at a speed of", *map(str, speeds))
    row("As they are", *(found(speed, False) for speed in speeds))
    row("By telephone", *(found(speed, True) for speed in speeds))

    paths = [p for p in sorted(DATA.glob("speech/**/*")) if p.suffix in (".ogg", ".wav", ".flac")]
    every = parallel_map(lambda path: (path, _people(path), Speech(load(path)).trace()), paths)
    pairs, start = 0, time.process_time()
    false = []
    for (path, people, trace), (other, others, other_trace) in combinations(every, 2):
        if people.isdisjoint(others):
            pairs += 1
            if copies.share_audio(trace, other_trace):
                false.append(f"{path.relative_to(DATA)} and {other.relative_to(DATA)}")
    header("Files", "Pairs of different speakers", "False copies", "CPU time a pair")
    row(
        len(paths),
        f"{pairs:,}",
        false or 0,
        f"{(time.process_time() - start) / pairs * 1e3:.2f} ms",
    )


def _first_places(known: Path) -> tuple[float, float, int]:
    """The shares of `clean` files whose speaker and whose session is closest, and the pairs that
    have no score."""
    out, questioned = SCRATCH / f"{known.name}.csv", DATA / "speech/clean"
    folders = "--questioned", questioned, "--known", known
    command_seconds("score", *folders, "--method", "lpc-cepstral", "--out", out)
    best: dict[Path, tuple[float, Path]] = {}
    rows = list(csv.DictReader(out.open(encoding="utf-8-sig")))
    for pair in rows:
        name, scored = (
            Path(pair["questioned"]),
            (float(pair["score"] or "-inf"), Path(pair["known"])),
        )
        best[name] = max(scored, best.get(name, scored))
    speakers = [name.parent == first.parent for name, (_, first) in best.items()]
    sessions = [name.stem == first.stem for name, (_, first) in best.items()]
    return float(np.mean(speakers)), float(np.mean(sessions)), sum(not r["score"] for r in rows)


def band() -> None:
    """`score --method lpc-cepstral`, before and after one known file is cut to a narrow band."""
    header(
        "`clean` against `known`", "Own speaker first", "Own session first", "Pairs with no score"
    )
    whole, cut = (SCRATCH / name for name in ("whole", "cut"))
    for folder in (whole, cut):
        shutil.copytree(DATA / "speech/known", folder, ignore=shutil.ignore_patterns("*.csv"))
    path = sorted(cut.glob("M*/*"))[0]
    soundfile.write(path.with_suffix(".wav"), by_telephone(load(path), "g711"), RATE_HZ)
    path.unlink()
    for title, folder in (("As they are", whole), ("One known file by telephone", cut)):
        speakers, sessions, unscored = _first_places(folder)
        row(title, f"{speakers:.1%}", f"{sessions:.1%}", unscored)


def cost() -> None:
    """The CPU time of each step, on an hour of speech."""
    speech = Speech(np.concatenate([load(path) for path in files("known")[:80]]))
    steps: dict[str, Callable[[Speech], object]] = {
        "The gate": lambda own: own.scan.voicing(),
        "Tones and music": Speech.used,
        "Prints and repeats": lambda own: own.detected("repeat"),
        "Whisper, speed and colouration": lambda own: (
            is_whisper(own),
            apparent_speed(own),
            own.is_reverberant(),
        ),
    }
    header("CPU time for an hour", "Seconds")
    assert len(speech.sound.power)
    for name, step in steps.items():
        step(Speech(speech.samples[: 60 * RATE_HZ]))  # which loads the compiled loops
        start = time.process_time()
        step(speech)
        row(name, f"{time.process_time() - start:.2f}")


def main(names: Sequence[str]) -> None:
    for part in (wrong_callers, ordinary, odd_voices, pitch, shared_audio, band, cost):
        if not names or part.__name__ in names:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
