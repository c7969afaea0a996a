"""Small populations, and a case of men who are in none of them."""

import shutil

import soundfile
import soxr

from tests.sounds import read, write


class Corpora:
    def __init__(self, speech, folder):
        self.speech = speech
        men = [p.name for p in sorted(speech.glob("clean/M*")) if len(list(p.iterdir())) > 1]
        self.suspects, self.speakers, self.outsiders = men[:4], men[4:26], men[26:]
        self.strangers = [p.name for p in sorted(speech.glob("clean/M*")) if p.name not in men]
        """Men with one session, who can be controls."""
        self.clean, self.telephone = (self.copy(n, folder / n) for n in ("clean", "telephone"))
        self.earlier = self.cut_from_known(folder / "earlier")
        """Other speech of the same sessions, so that `telephone` is no copy of it."""
        self.real = ["--population", self.earlier, "--population-questioned", self.telephone]

    def file(self, corpus, speaker, session):
        return sorted((self.speech / corpus / speaker).iterdir())[session]

    def copy(self, corpus, target, speakers=None, sessions=2):
        for speaker in speakers or self.speakers:
            (target / speaker).mkdir(parents=True)
            for path in sorted((self.speech / corpus / speaker).iterdir())[:sessions]:
                shutil.copyfile(path, target / speaker / path.name)
        shutil.copyfile(self.speech / "known" / "speakers.csv", target / "speakers.csv")
        return target

    def cut_from_known(self, target):
        for path in self.clean.glob("*/*"):
            (own := target / path.parent.name).mkdir(parents=True, exist_ok=True)
            whole = self.speech / "known" / path.parent.name / path.name
            soundfile.write(own / f"{path.stem}.wav", *soundfile.read(whole, 15 * 16_000), "PCM_16")
        shutil.copyfile(self.clean / "speakers.csv", target / "speakers.csv")
        return target

    def accented(self, number, part="known"):
        """A man whose accent and mobile phone the populations lack."""
        return sorted(self.speech.glob(f"accented/{part}/M*/*"))[number]

    def lineup(self, questioned="telephone"):
        """The first suspect speaks, in another session."""
        known = [self.file("clean", suspect, 1) for suspect in self.suspects]
        return [self.file(questioned, self.suspects[0], 0), *known]

    def case(self, run, path):
        questioned, *known = self.lineup()
        run("case", "new", path, "--number", "2027/15")
        run("case", "add", path, questioned, "--questioned")
        for name, file in zip("AB", known, strict=False):
            run("case", "add", path, file, "--suspect", f"Suspect {name}")
        return path


def stand_ins(folder, names):
    """Files that all differ and hold no audio, for whatever goes by names alone."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{folder.name} {name}")
    return folder


def write_controls(folder, voice):
    """Five men, c0 to c4, who are one voice at five speeds."""
    samples = read(voice)
    for number in range(5):
        (folder / f"c{number}").mkdir(parents=True)
        faster = soxr.resample(samples, 10_000, 9_000 + 450 * number)
        write(folder / f"c{number}" / "1.wav", faster)
    (folder / "speakers.csv").write_text("speaker,sex\n" + "".join(f"c{n},M\n" for n in range(8)))
    return folder
