"""The manual matches the product."""

import re
from pathlib import Path

import forensic_gui
from forensic_gui.base import manual
from forensic_gui.cli.main import commands

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def test_every_page_is_listed_and_printed(run):
    assert set(manual.pages()) == {page.stem for page in PAGES}
    assert "first-case" in run("manual").out
    assert run("manual", "first-case").out.startswith("# A first case")
    assert "no page" in run("manual", "../README", status=2).err


def test_every_link_and_picture_leads_somewhere():
    for page in (ROOT / "README.md", *PAGES):
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.is_file(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in map(manual.anchor, headings), (page.name, name, anchor)


def test_every_command_function_and_dependency_is_named():
    names = [
        *commands.commands.keys() - {"open"},
        *(f"case {n}" for n in commands.commands["case"].commands),
    ]
    assert [name for name in names if f"`{name}" not in manual.text("commands")] == []
    assert [name for name in forensic_gui.__all__ if name not in manual.text("api")] == []
    pins = (ROOT / "requirements" / "run.txt").read_text().splitlines()[1:]
    needed = {pin.partition("==")[0] for pin in pins if "emscripten'" not in pin or "!=" in pin}
    assert needed <= set(re.findall(r"[\w-]+", manual.text("licences")))


def test_the_example_of_the_api_runs(voices, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("b").mkdir()
    for name, source in zip(("call.amr", "a.wav", "b/1.wav"), voices, strict=False):
        Path(name).write_bytes(source.read_bytes())
    exec(re.search(r"```python(.*?)```", manual.text("api"), re.DOTALL)[1])
    assert capsys.readouterr().out.endswith("a.wav\n")
