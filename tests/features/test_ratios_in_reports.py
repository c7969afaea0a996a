import pytest

from tests.pdfs import pages, text_of


def test_page_one_gives_the_basis_and_whether_a_late_change_moved_a_ratio(
    run, model, corpora, tmp_path
):
    case, pdf = corpora.case(run, tmp_path / "case"), tmp_path / "r.pdf"

    def report():
        (true, *_) = run("report", case, "--out", pdf, "--force", "--json").json["ranking"]
        return true, pages(pdf)[0]

    origin = ["--questioned-set", "recorded", "--questioned-set-note", "Calls to the *lab*"]
    run("case", "population", case, *corpora.real, *origin, "--population-source", "Audiobooks")
    indicative, first_page = report()
    low, high = (10 ** abs(bound) for bound in indicative["validation"]["bounds"])
    assert (low, high) == (pytest.approx(23), pytest.approx(232))
    for expected in (
        "The suspect is the speaker of the questioned recording.",
        "The speaker is someone else from the population",
        ", indicative.",
        "22 men",
        "Its source: Audiobooks.",
        "no LR above 200, and none below 1/20",
    ):
        assert expected in first_page
    assert "Calls to the *lab*" in text_of(pdf)
    assert "had been seen" not in first_page

    run("case", "edit", case, corpora.lineup()[0].name, "--date", "2021-03-04")
    _, first_page = report()
    assert "1 change to its basis followed. That moved no LR" in first_page
    assert first_page.index("had been seen") < first_page.index("Cautions on the likelihood")

    run("case", "remove", case, corpora.lineup()[1].name)
    _, first_page = report()
    assert first_page.index("That moved an LR") > first_page.index("Cautions on the likelihood")
    assert f"it was {indicative['lr']:.0f}" in first_page
    assert "propositions or the verbal scale were changed" not in first_page

    run("case", "population", case, "--different", "His brother is the speaker.")
    assert "propositions or the verbal scale were changed" in report()[1]


def test_a_change_after_a_withheld_ratio_is_a_late_change(run, model, corpora, tmp_path):
    """One man who is entered twice contradicts the population, and both LRs are withheld."""
    case, pdf, man = tmp_path / "case", tmp_path / "r.pdf", corpora.suspects[0]
    files = [corpora.file("clean", man, session) for session in range(3)]
    run("case", "new", case)
    run("case", "add", case, files[0], "--questioned")
    for name, file in zip("AB", files[1:], strict=True):
        run("case", "add", case, file, "--suspect", f"Suspect {name}")
    run("case", "population", case, "--population", corpora.clean)
    run("report", case, "--out", pdf)
    for expected in ("evidence: withheld", "The propositions.", "22 men"):
        assert expected in pages(pdf)[0]

    run("case", "remove", case, files[2].name)
    run("case", "population", case, "--fit-accent", "same")
    run("report", case, "--out", pdf, "--force")
    assert "it was withheld" in pages(pdf)[0]
    assert "accent: same; speaking style: unknown; recording conditions: unknown (before:" in (
        text_of(pdf)
    )
