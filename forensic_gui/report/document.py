"""What a report is made of. Every string is plain text, and reaches the template as data."""

from collections.abc import Sequence
from typing import Literal

import msgspec


class _Block(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Paragraph(_Block, frozen=True):
    """Running text, or a heading within a section."""

    text: str
    style: Literal["plain", "small", "strong", "heading"] = "plain"


class Bullets(_Block, frozen=True):
    """A list with a bullet for each item."""

    items: Sequence[str]


class Facts(_Block, frozen=True):
    """Names beside their values. Empty values are left out."""

    rows: Sequence[tuple[str, str]]
    title: str = ""


class Panel(_Block, frozen=True):
    """Text that is set apart."""

    title: str
    paragraphs: Sequence[str]
    tone: Literal["notice", "caution", "opinion"] = "notice"


class Table(_Block, frozen=True):
    """Rows of text under a header."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    widths: Sequence[float]
    """Shares of the room left. 0 is a centred column as wide as its content."""
    strong: Sequence[int] = ()
    """Rows in bold."""
    small: bool = False


class Axis(msgspec.Struct, frozen=True):
    """The title and the labelled ticks of one side of a plot."""

    title: str
    ticks: Sequence[tuple[float, str]]
    """Each at a share of the axis."""


class Plot(msgspec.Struct, frozen=True):
    """One figure: its data as a drawing, with its axes and key."""

    title: str
    svg: str
    """The data alone. The template sets the axes, so that their text is the report's."""
    x: Axis
    y: Axis
    key: Sequence[tuple[str, str, bool]] = ()
    """Each curve's label and colour, and whether it is dashed."""


class Plots(_Block, frozen=True):
    """Plots in a grid, each of the same height."""

    plots: Sequence[Plot]
    columns: int
    height_mm: float


class Signatures(_Block, frozen=True):
    """Lines to sign on."""

    roles: Sequence[tuple[str, str]]
    """Each with the name, if it is known."""


Block = Paragraph | Bullets | Facts | Panel | Table | Plots | Signatures


class Section(msgspec.Struct, frozen=True):
    """A titled part of a document."""

    title: str
    blocks: Sequence[Block]


class Document(msgspec.Struct, frozen=True):
    """A whole report, ready to typeset. `opening` comes before the first section."""

    title: str
    case: str
    laboratory: str
    author: str
    date: str
    paper: str
    opening: Sequence[Block]
    sections: Sequence[Section]
