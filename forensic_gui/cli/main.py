"""The `forensic-gui` command."""

import atexit
import gc
import sys
from pathlib import Path

import click

from forensic_gui import __version__
from forensic_gui.base import manual
from forensic_gui.base.errors import Refusal
from forensic_gui.base.outputs import forget_reads
from forensic_gui.cli import (
    analysis,
    capture,
    cases,
    corpora,
    evidence,
    exhibits,  # noqa: F401 (it adds to `case`)
    hearing,  # noqa: F401 (it adds to `case`)
    library,
    models,
    phonetics,
    play,
    recordings,  # noqa: F401 (it adds to `case`)
    reports,
    room,
    sensitivity,
    speakers,
)
from forensic_gui.cli.output import json_option, print_comparison, print_table, progress_bar, warn
from forensic_gui.cli.replacing import guard_outputs


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Whatever is not a command is a case or recordings for the window."""
        if args[0] not in self.commands and (Path(args[0]).exists() or Path(args[0]).suffix):
            args = ["open", *args]
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[CASE | FILE... | COMMAND]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="Forensic GUI")
@click.pass_context
def commands(context: click.Context) -> None:
    """Forensic voice comparison.

    With no command, opens the window on a case or on recordings. The first recording is the
    questioned one.
    """
    if context.invoked_subcommand is None:
        context.invoke(open_window)


@commands.command("open")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
def open_window(paths: tuple[Path, ...]) -> None:
    """Open the window on a case, or on a questioned recording and suspects."""
    from forensic_gui.ui.shell.launch import launch

    launch(paths)


@commands.command()
@click.option(
    "--save", type=click.Path(path_type=Path), help="Save it as a case here, and print its ranking."
)
@click.option(
    "--with-population",
    is_flag=True,
    help="Synthesise a population and controls, and print likelihood ratios too.",
)
@json_option
def demo(save: Path | None, with_population: bool, as_json: bool) -> None:
    """Open the demo of synthetic voices. With no display, print its ranking."""
    from forensic_gui.ui.shell.launch import has_display, launch

    if has_display() and not (as_json or save or with_population):
        launch(demo=True)
        return
    from forensic_gui.engine.demo import NOTICE, open_demo
    from forensic_gui.features.comparison.kind import compare_and_record

    with open_demo() as session:
        if not as_json:
            click.echo(NOTICE)
        if with_population:
            from forensic_gui.features.demo.population import add_population

            with progress_bar("Synthesising") as progress:
                add_population(session, progress)
        with progress_bar("Comparing") as progress:
            comparison = compare_and_record(session, progress)
        print_comparison(comparison, as_json, synthetic=True)
        if save:
            session.save_as(save).close()


@commands.command()
@click.option("--clear", is_flag=True, help="Delete the cached audio.")
def cache(clear: bool) -> None:
    """Show or clear the decoded audio of files opened without a case."""
    from forensic_gui.base.cache import Cache
    from forensic_gui.base.places import user_folder

    own = Cache(user_folder())
    if clear:
        from forensic_gui.features.demo.population import forget_recordings

        forget_recordings()
        own.clear()
    click.echo(f"{own.size_bytes() / 1e6:.0f} MB in {own.folder}")


@commands.command("manual")
@click.argument("page", required=False)
def read_manual(page: str | None) -> None:
    """List the manual's pages, or print one."""
    titles = manual.pages()
    if page in titles:
        click.echo(manual.text(page))
    elif page:
        raise Refusal(f"There is no page {page!r}. Choose from {', '.join(titles)}.")
    else:
        print_table(titles.items())
        click.echo(f"The pages and their pictures are in {manual.folder()}")


for _command in (
    *analysis.COMMANDS,
    *cases.COMMANDS,
    sensitivity.sensitivity,
    *reports.COMMANDS,
    *phonetics.COMMANDS,
    speakers.diarize,
    *corpora.COMMANDS,
    *capture.COMMANDS,
    evidence.disclose,
    library.population,
    models.model,
    play.play,
    room.room,
):
    commands.add_command(_command)
guard_outputs(commands)


def main() -> None:
    """Run the command line. The status is 2 for a refusal, and 70 for a fault in the program."""
    # Loading numba and Qt makes a million objects, which the collector would scan again and again.
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)  # and once more on the way out
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a name in any script must not abort the output
            stream.reconfigure(errors="backslashreplace")
    forget_reads()
    try:
        commands(prog_name="forensic-gui")
    except Exception as error:
        from forensic_gui.base.faults import unexpected

        warn(str(error if isinstance(error, Refusal) else unexpected(error)))
        sys.exit(2 if isinstance(error, Refusal) else 70)
