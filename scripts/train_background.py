"""Train resources/background.npz, the model of the gmm-ubm method.

    python scripts/train_background.py FOLDER

FOLDER has a folder per speaker. The shipped model was trained on 251 speakers of LibriSpeech
train-clean-100 (© 2014 Vassil Panayotov, CC BY 4.0), about 14 s of each, and on nothing else.
"""

import sys
from pathlib import Path

import numpy as np
import soundfile

from forensic_gui.audio.simulation import simulate
from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import mixture
from forensic_gui.dsp.resample import resample
from forensic_gui.methods import ubm
from forensic_gui.methods.sound import Signal
from forensic_gui.methods.speech import Speech
from forensic_gui.options.condition import WIDE_RATE_HZ, Condition

SEED = 1998
VERSIONS = 17
"""Of each recording: itself, and then the four kinds of condition in turn."""
IN_COHORT = 3
DIRECTIONS = 200
WEIGHT_OF_WORDS = 0.5
FIRMNESS = 0.7


def condition(version: int, random: np.random.Generator) -> Condition:
    draw, microphone_db = random.uniform, random.uniform(1, 6)
    match version % 4:
        case 1:
            codec = random.choice(["gsm", "amr-nb", "g711"])
            room_s = random.choice([0, 0, draw(0.1, 0.5)])
            line = draw(150, 350), draw(3200, 3800)
            return Condition(codec, *line, draw(8, 30), room_s, microphone_db)
        case 2:
            band = draw(0, 200), draw(4500, 8000)
            return Condition("none", *band, draw(5, 25), draw(0.25, 1), microphone_db)
        case 3:
            return Condition("none", draw(0, 150), 8000, draw(5, 35), 0, microphone_db)
    codec = random.choice(["none", "mp3", "opus"])
    return Condition(codec, 0, 8000, draw(20, 50), draw(0.05, 0.35), microphone_db)


def versions(number: int, path: Path) -> list[list[Samples]]:
    """[version][ear]: the features of each version in which a voice is still found."""
    original = resample(*soundfile.read(path, dtype="float32"), WIDE_RATE_HZ)
    found = []
    for version in range(VERSIONS):
        random = np.random.default_rng([SEED, number, version])
        samples = simulate(original, condition(version, random), random) if version else original
        speech = Speech(Signal(samples, WIDE_RATE_HZ))
        if speech.net_speech_s() >= 2:
            found.append([front_end.features(speech) for front_end in ubm.FRONT_ENDS])
    return found


def nuisance(differences: Floats) -> Floats:
    """Their main directions, each to be shrunk by how far it stands above the weakest."""
    variances, mixes = np.linalg.eigh(differences @ differences.T)
    variances, mixes = variances[-DIRECTIONS:], mixes[:, -DIRECTIONS:]
    removed = 1 - (0.99 * variances[0] / variances) ** FIRMNESS
    return (mixes * np.sqrt(removed / variances)).T @ differences


def train_ear(speakers: list[list[Samples]], components: int) -> dict[str, np.ndarray]:
    frames = np.vstack([own[n::23] for speaker in speakers for n, own in enumerate(speaker)])
    background = mixture.fit(frames, components, passes=4)

    def vectors(speaker: list[Samples]) -> tuple[Floats, Floats]:
        """The speaker's mean, and how channels and words move it."""
        wholes = np.array([ubm.supervector(background, own) for own in speaker])
        halves = [np.array_split(own, 2) for own in speaker]
        words = [np.subtract(*(ubm.supervector(background, h) for h in own)) for own in halves]
        weight = WEIGHT_OF_WORDS * np.sqrt(len(speaker) / 11)
        moves = [wholes - wholes.mean(axis=0), [weight * np.mean(words, axis=0)]]
        moves.append(np.array(words[::3]) * WEIGHT_OF_WORDS / 3)
        return wholes.mean(axis=0), np.vstack(moves, dtype=np.float32)

    means, moves = zip(*parallel_map(vectors, speakers), strict=True)
    directions = nuisance(np.vstack(moves))
    scale = directions.std(axis=1, keepdims=True) / 6
    return {
        "mixture": background.table.astype(np.float32),
        "centre": np.mean(means, axis=0, dtype=np.float32),
        "nuisance": np.round(directions / scale).clip(-127, 127).astype(np.int8),
        "scale": scale.astype(np.float32),
    }


def main(folder: Path, out: Path) -> None:
    files = sorted(folder.glob("*/*"))
    speakers = list(
        filter(None, parallel_map(lambda item: versions(*item), list(enumerate(files))))
    )
    arrays = {}
    for n, front_end in enumerate(ubm.FRONT_ENDS):
        trained = train_ear(
            [[own[n] for own in speaker] for speaker in speakers], front_end.components
        )
        arrays |= {f"{name}{n}": array for name, array in trained.items()}
    np.savez(out, **arrays)
    backgrounds = ubm.Trained(out).backgrounds
    cohort = np.array([ubm.embed(backgrounds, own) for s in speakers for own in s[:IN_COHORT]])
    # Steps of one standard deviation keep the file small, and move a cosine by little.
    coarse = np.round(cohort / cohort.std()).clip(-127, 127).astype(np.int8)
    np.savez_compressed(out, **arrays, cohort=coarse)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parents[1] / "resources" / ubm.MODEL_FILE)
