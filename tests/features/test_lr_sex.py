"""Only the population's speakers of the case's sex count."""

import shutil

import pytest

from tests import synthetic
from tests.sounds import write


def test_thirteen_men_are_too_few_however_many_women_there_are(run, corpora, tmp_path):
    women = [p.name for p in sorted(corpora.speech.glob("clean/F*")) if len(list(p.iterdir())) > 1]
    own = corpora.copy("clean", tmp_path / "own", corpora.speakers[:13] + women[:15])
    for options in ([], ["--sex", "M"]):
        said = run("rank", *corpora.lineup("clean")[:2], "--population", own, *options, status=2)
        assert "needs 20" in said.err


@pytest.fixture(scope="module")
def mixed(population, tmp_path_factory):
    """The synthetic men, and one woman."""
    own = shutil.copytree(population, tmp_path_factory.mktemp("mixed") / "population")
    (own / "F200").mkdir()
    for day in (1, 2):
        write(own / f"F200/day{day}.wav", synthetic.speech(synthetic.WOMAN, 7, 30 + day), 16_000)
    with (own / "speakers.csv").open("a") as table:
        table.write("F200,F\n")
    return own


def test_each_suspect_is_validated_within_the_sex_that_the_voice_suggests(run, mixed, tmp_path):
    questioned, man = (synthetic.write_like_population(tmp_path / f"{n}.ogg", n) for n in (1, 2))
    woman = write(tmp_path / "woman.wav", synthetic.speech(synthetic.WOMAN, 7, 33), 16_000)
    options = ["--population", mixed, "--method", "lpc-cepstral", "--json"]
    ranking = run("rank", questioned, man, woman, *options).json["ranking"]
    his, hers = sorted(ranking, key=lambda row: row["suspect"])
    validation = his["validation"]
    assert (validation["sex"], validation["speakers"], validation["same_trials"]) == ("M", 21, 42)
    assert "validated among the population's men" in " ".join(his["lr_cautions"])
    assert hers["lr_status"] == "withheld"
    assert "1 speaker of the case's sex (women)" in hers["lr_problem"]


def test_phonetic_percentiles_are_among_the_voices_own_sex(run, population, case, mixed):
    def pitch_shares(folder):
        run("case", "population", case, "--population", folder, "--method", "lpc-cepstral")
        voices = run("phonetics", "--case", case, "--json").json["voices"]
        return {own["speaker"]: own["pitch_median"]["population_below"] for own in voices}

    among_men, among_both = pitch_shares(population), pitch_shares(mixed)
    assert 0 < among_both["Suspect A"] == among_men["Suspect A"] < 1
    assert among_both["Suspect C"] in (0, 1, None)  # there is one woman to be above or below
