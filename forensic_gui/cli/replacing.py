"""Checking, before any work, every file that a command is going to write."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.outputs import require_new, require_not_read
from forensic_gui.base.words import listed
from forensic_gui.cli.options import out_path, plots_path

_TABLES = (".csv", ".tsv", ".txt")
_FOLDERS_OF_RECORDINGS = ("questioned", "known", "suspects", "files")  # any other is a corpus


def guard_outputs(command: click.Command) -> None:
    """Give `--force` and the checks to each command that has an option for a file to write."""
    if isinstance(command, click.Group):
        for inner in command.commands.values():
            guard_outputs(inner)
    names = [p.name for p in command.params if p.type is out_path or p.type is plots_path]
    if not names or (callback := command.callback) is None:
        return

    @wraps(callback)
    def checked(force: bool, **options: Any) -> Any:
        inputs = {name: _values(value) for name, value in options.items() if name not in names}
        _require_writable(list(_targets(command, options)), inputs, force=force)
        return callback(**options)

    command.callback = checked
    command.params.append(
        click.Option(
            ["--force"], is_flag=True, help="Replace a file that exists, unless it is read."
        )
    )


def confirm_replacing(paths: Sequence[Path], option: str = "--force") -> None:
    """Ask, on a terminal, whether to replace those that exist. Elsewhere they are refused."""
    taken = [path for path in paths if os.path.lexists(path)]
    if taken and sys.stdin.isatty() and sys.stderr.isatty():
        names = listed([printable(path) for path in taken])
        if not click.confirm(f"Replace {names}?", err=True):
            raise Refusal("Nothing was written.")
        return
    for path in taken:
        require_new(path, option)


def _values(value: object) -> list[Path]:
    values = value if isinstance(value, tuple) else (value,)
    return [Path(each) for each in values if each and isinstance(each, str | Path)]


def _targets(command: click.Command, options: dict[str, Any]) -> Iterator[Path]:
    for parameter in command.params:
        for path in _values(options.get(parameter.name or "")):
            if parameter.type is out_path:
                yield path
            elif parameter.type is plots_path:
                yield from sorted(path.glob(f"plot-*.{options['plot_format']}"))


def _require_writable(targets: list[Path], inputs: dict[str, list[Path]], *, force: bool) -> None:
    for number, path in enumerate(targets):
        with naming(printable(path)):
            if not path.absolute().parent.is_dir():
                raise Refusal("its folder does not exist.")
            if path.resolve() in (earlier.resolve() for earlier in targets[:number]):
                raise Refusal("it is named for two outputs. Give each its own file.")
            if not path.exists():
                continue
            _require_no_part_of_a_case(path, inputs.get("case", []))
            require_not_read(path, _files_read(inputs))
    if not force:
        confirm_replacing(targets)


def _require_no_part_of_a_case(path: Path, cases: list[Path]) -> None:
    from forensic_gui.case.folder import is_case
    from forensic_gui.engine.session import Session

    for case in filter(is_case, cases):
        with Session.open(case, writable=False) as session:
            session.require_harmless(path)


def _files_read(inputs: dict[str, list[Path]]) -> Iterator[Path]:
    """Each file that an argument names, or that is read from a folder that one names."""
    from forensic_gui.engine.intake import recordings_in

    for name, paths in inputs.items():
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112 (an option's text may be no possible path)
                yield path
            elif name != "case":
                inner = [each for each in path.iterdir() if each.is_dir() and each.is_symlink()]
                for folder in (path, *inner):
                    yield from recordings_in(folder, recursive=True)
                if name not in _FOLDERS_OF_RECORDINGS:
                    yield from (each for each in path.iterdir() if each.suffix.lower() in _TABLES)
