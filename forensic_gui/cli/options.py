"""Options that several commands share."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.methods.registry import AUTO, METHODS
from forensic_gui.options.capturing import Setup
from forensic_gui.options.condition import CODECS, CONDITION_PARAMETERS
from forensic_gui.options.reading import ENCODINGS, RawFormat
from forensic_gui.options.settings import DEFAULTS, PARAMETERS, Parameter, Settings

if TYPE_CHECKING:
    from forensic_gui.engine.files import Choices

Options = dict[str, Any]

case_argument = click.argument("case", type=click.Path(path_type=Path))
folder_path = click.Path(exists=True, file_okay=False, path_type=Path)
span_type: Options = {"type": (float, float), "metavar": "START_S END_S"}
# An option of either type gives its command `--force`, and the checks of `cli.replacing`.
out_path = click.Path(dir_okay=False, path_type=Path)
plots_path = click.Path(file_okay=False, path_type=Path)
method_option = click.option(
    "--method",
    type=click.Choice([*METHODS, AUTO]),
    help=f"What orders the result.  [default: {AUTO}, the most accurate]",
)


def all_of[F: Callable[..., Any]](*options: Callable[[F], F]) -> Callable[[F], F]:
    """One decorator for several options, which `--help` lists in this order."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def settings_options[F: Callable[..., Any]](command: F) -> F:
    """Add an option for each analysis setting, and `--all-sounds`."""

    def option(name: str) -> Callable[[F], F]:
        parameter, default = PARAMETERS[name], getattr(DEFAULTS, name)
        flag = name.replace("_", "-")
        help_text = f"{parameter.help}  [default: {parameter.show(default)}]"
        if parameter.limits is None:
            return click.option(f"--{flag}/--no-{flag}", default=None, help=help_text)
        return click.option(f"--{flag}", type=type(default), help=help_text)

    letter: Callable[[F], F] = click.option(
        "--all-sounds",
        is_flag=True,
        help="The paper to the letter: no voicing gate, common band or equal frame counts.",
    )
    return all_of(*map(option, PARAMETERS), letter)(command)


def settings_from(options: Options, base: Settings = DEFAULTS) -> Settings:
    """`base` with the changes that `settings_options` were given."""
    given = given_numbers(options, PARAMETERS)
    return replace(base.to_the_letter() if options["all_sounds"] else base, **given)


def reading_options[F: Callable[..., Any]](command: F) -> F:
    """Add `--channel`, `--raw` and `--track`, which say how files are read."""
    return all_of(
        click.option(
            "--channel",
            multiple=True,
            metavar="[FILE=]N",
            help="The channel to use, from 1: in one file, or in every file that has several.",
        ),
        click.option(
            "--raw",
            multiple=True,
            metavar="[FILE=]ENCODING[:RATE[:CHANNELS]]",
            help=f"Read headerless audio, such as mulaw:8000. Encodings: {', '.join(ENCODINGS)}.",
        ),
        click.option(
            "--track",
            multiple=True,
            metavar="[FILE=]N",
            help="The sound track to use, from 1, where a video or a capture has several.",
        ),
        click.option(
            "--sample-rate",
            multiple=True,
            metavar="[FILE=]HZ",
            help="The true sample rate, where a file's header states a wrong one.",
        ),
        click.option(
            "--ignore-edit-list",
            is_flag=True,
            help="Read all that an MP4 or M4A file holds, and not only what players show.",
        ),
    )(command)


def _by_file[T](options: Options, name: str, parse: Callable[[str], T]) -> dict[Path | None, T]:
    """An option's values. The one for every file has the key None."""
    values: dict[Path | None, T] = {}
    for text in options[name]:
        file, _, value = text.rpartition("=")
        try:
            values[Path(file) if file else None] = parse(value)
        except ValueError, TypeError:
            raise click.BadParameter(
                f"{text!r} is not understood.", param_hint=f"--{name.replace('_', '-')}"
            ) from None
    return values


def _from_one(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def choices_from(options: Options) -> Choices:
    """How each file is to be read, by `reading_options`."""
    from forensic_gui.engine.files import Choices

    return Choices.by_file(
        channels=_by_file(options, "channel", _from_one),
        raws=_by_file(options, "raw", RawFormat.from_text),
        tracks=_by_file(options, "track", _from_one),
        rates_hz=_by_file(options, "sample_rate", _from_one),
        ignore_edit_list=options["ignore_edit_list"],
    )


def text_options[F: Callable[..., Any]](kind: type[Any]) -> Callable[[F], F]:
    """An option for each of the examiner's texts in `kind`."""
    return all_of(
        *(click.option(f"--{f.name}", help=f"{f.metadata['label']}.") for f in fields(kind))
    )


def texts_from(options: Options, kind: type[Any]) -> dict[str, str]:
    """The texts that were given for the `text_options` of `kind`, by field."""
    from forensic_gui.base.files import printable

    return {f.name: printable(options[f.name]) for f in fields(kind) if options[f.name] is not None}


case_option = click.option("--case", type=click.Path(path_type=Path), help="A case's folder.")
session_option = click.option("--session", help="The recording session.  [default: today's date]")


def input_options[F: Callable[..., Any]](command: F) -> F:
    """Add the options that choose a recording device and its channels."""
    return all_of(
        click.option("--device", help="The recording device's number, or part of its name."),
        click.option(
            "--channel", type=int, multiple=True, help="From 1. Give two for two microphones."
        ),
    )(command)


def setup_from(options: Options) -> Setup:
    """The device, channels and format of a take, by `input_options`, `--rate` and `--bits`."""
    chosen = Setup(options["device"], options["channel"] or Setup.channels)
    return replace(
        chosen, rate_hz=options.get("rate", chosen.rate_hz), bits=options.get("bits", chosen.bits)
    )


def number_options[F: Callable[..., Any]](parameters: dict[str, Parameter]) -> Callable[[F], F]:
    """An option that takes a number for each parameter."""
    return all_of(
        *(
            click.option(f"--{n.replace('_', '-')}", type=float, help=p.help)
            for n, p in parameters.items()
        )
    )


def given_numbers(options: Options, names: Iterable[str]) -> Options:
    """Those of the named options that were given, with their values."""
    return {name: options[name] for name in names if options[name] is not None}


def condition_options[F: Callable[..., Any]](command: F) -> F:
    """Add the options that describe a simulated recording condition."""
    return all_of(
        click.option("--codec", type=click.Choice(CODECS, case_sensitive=False), help="A codec."),
        number_options(CONDITION_PARAMETERS),
    )(command)


def condition_changes(options: Options) -> Options:
    """The fields of a `Condition` that `condition_options` were given."""
    return given_numbers(options, ("codec", *CONDITION_PARAMETERS))
