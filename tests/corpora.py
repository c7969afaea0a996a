"""Small populations, and a case of men who are in none of them."""

import shutil


class Corpora:
    def __init__(self, speech, folder):
        self.speech = speech
        men = [p.name for p in sorted(speech.glob("clean/M*")) if len(list(p.iterdir())) > 1]
        self.suspects, self.speakers, self.outsiders = men[:4], men[4:26], men[26:]
        self.clean, self.telephone = (self.copy(n, folder / n) for n in ("clean", "telephone"))
        self.real = ["--population", self.clean, "--population-questioned", self.telephone]

    def file(self, corpus, speaker, session):
        return sorted((self.speech / corpus / speaker).iterdir())[session]

    def copy(self, corpus, target, speakers=None, sessions=2):
        for speaker in speakers or self.speakers:
            (target / speaker).mkdir(parents=True)
            for path in sorted((self.speech / corpus / speaker).iterdir())[:sessions]:
                shutil.copyfile(path, target / speaker / path.name)
        shutil.copyfile(self.speech / "known" / "speakers.csv", target / "speakers.csv")
        return target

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
