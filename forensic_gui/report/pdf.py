"""Typesetting a document with Typst, and reading back what a PDF has attached."""

import re
import shutil
import tempfile
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
import typst

from forensic_gui.base.errors import Refusal
from forensic_gui.base.places import resource
from forensic_gui.report.document import Document

ATTACHMENT = "results.json"
_STANDARD: Any = "a-3b"  # the first part of PDF/A that allows a JSON attachment
_KEPT_INVISIBLES = "\n\u200c\u200d"  # Persian and Indic spelling needs the joiners
_RIGHT_TO_LEFT = re.compile(
    r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: +[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*"
)
_PROBE = b'#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.at("text")'


class Typesetter:
    """Sets one document as PDF/A or as pictures. `attachment` is JSON to embed in the PDF."""

    def __init__(
        self, document: Document, logo: bytes | None = None, attachment: str = "{}"
    ) -> None:
        data = msgspec.to_builtins(document)
        characters = {c for c in msgspec.json.encode(data).decode() if not c.isascii()}
        characters = {c for c in characters if _visible(c)}
        # The built-in fonts give the same bytes everywhere, so others are used only at need.
        self._fonts = typst.Fonts(include_system_fonts=False)
        if missing := _missing(sorted(characters), self._fonts):
            self._fonts = typst.Fonts()
            missing = _missing(missing, self._fonts)
        spelled = msgspec.json.encode(_each_text(data, _speller(set(missing))))
        self._inputs = {"document": spelled.decode(), "results": attachment}
        self._logo = logo
        self._moment = datetime.fromisoformat(document.date).replace(tzinfo=UTC)

    def pdf(self) -> bytes:
        return self._compile("report", format="pdf", pdf_standards=[_STANDARD], pdf_tags=False)[0]

    def pages(self, ppi: float) -> list[bytes]:
        """Each page as PNG."""
        return self._compile("report", format="png", ppi=ppi)

    def plots(self, kind: str) -> list[bytes]:
        """Each plot on its own, as `png` or `svg`."""
        return self._compile("plots", format=kind, ppi=300)

    def _compile(self, mode: str, **options: Any) -> list[bytes]:
        # Typst can read only this folder, so a logo cannot pull in any other file.
        with tempfile.TemporaryDirectory(prefix="forensic-gui-") as folder:
            template = shutil.copyfile(resource("report.typ"), Path(folder, "main.typ"))
            Path(folder, "logo").write_bytes(self._logo or b"")
            inputs = self._inputs | {"mode": mode}
            compiler = typst.Compiler(template, Path(folder), self._fonts, sys_inputs=inputs)
            try:
                made = compiler.compile(timestamp=self._moment, **options)
            except typst.TypstError as error:
                if self._logo and re.search("image|SVG", error.message):
                    raise Refusal(
                        "the logo cannot be read. Choose a PNG, JPEG or SVG file."
                    ) from error
                raise
        return made if isinstance(made, list) else [made or b""]


def _visible(character: str) -> bool:
    """Control and direction marks could hide or reorder a name."""
    return unicodedata.category(character)[0] != "C" or character in _KEPT_INVISIBLES


def _missing(characters: list[str], fonts: typst.Fonts) -> list[str]:
    """Those that PDF/A would refuse, found by asking Typst itself."""

    def search(among: list[str]) -> list[str]:
        try:
            # A compiler that was given its source as bytes runs only once.
            typst.Compiler(_PROBE, font_paths=fonts).compile(
                sys_inputs={"text": " ".join(among)}, pdf_standards=[_STANDARD], format="pdf"
            )
        except typst.TypstError as error:
            if "PDF/A" not in error.message:
                raise
            half = len(among) // 2
            return search(among[:half]) + search(among[half:]) if half else among
        return []

    return search(characters)


def _speller(missing: set[str]) -> Callable[[str], str]:
    def spell(text: str) -> str:
        if text.isascii() and text.isprintable():
            return text
        text = text.replace("\r\n", "\n").replace("\t", " ")
        text = "".join(c if _visible(c) and c not in missing else f"[U+{ord(c):04X}]" for c in text)
        # Without the mark, a number that follows an Arabic name would be set in front of it.
        return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", text)

    return spell


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def read_attachment(path: Path) -> bytes | None:
    """None unless the file is a PDF with the results attached."""
    import pypdf

    try:
        return pypdf.PdfReader(path, strict=True).attachments[ATTACHMENT][0]
    except pypdf.errors.PyPdfError, LookupError, ValueError, TypeError, AttributeError:
        return None
