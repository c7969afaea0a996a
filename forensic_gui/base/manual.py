"""The manual, which ships with the program."""

import re
from importlib import resources
from pathlib import Path

CONTENTS = "README"


def folder() -> Path:
    """Where the installed manual is."""
    return Path(str(resources.files("forensic_gui.manual")))


def text(page: str) -> str:
    """One page of the manual, as Markdown."""
    return (folder() / f"{page}.md").read_text("utf-8")


def pages() -> dict[str, str]:
    """The title of each page, in the order of the contents."""
    listed = re.findall(r"^\| \[(.+?)\]\(([\w-]+)\.md\)", text(CONTENTS), re.MULTILINE)
    return {CONTENTS: "Contents"} | {page: title for title, page in listed}


def anchor(heading: str) -> str:
    """What a link to a heading ends in, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
