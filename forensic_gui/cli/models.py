"""The command that looks after neural model files."""

from pathlib import Path

import click

from forensic_gui.cli import output
from forensic_gui.models import catalogue, fetching, installation
from forensic_gui.models.kinds import KINDS
from forensic_gui.models.pins import HASH_SHOWN, PINS, SPEAKER

_role = click.option(
    "--role",
    type=click.Choice(list(PINS)),
    default=SPEAKER,
    show_default=True,
)


@click.group(invoke_without_command=True)
@output.json_option
@click.pass_context
def model(context: click.Context, as_json: bool) -> None:
    """List, download, import, choose and check neural models."""
    if context.invoked_subcommand is None:
        context.invoke(list_models, as_json=as_json)


@model.command("list")
@output.json_option
def list_models(as_json: bool) -> None:
    """Show the models that new work uses, and every speaker model on this machine."""
    current = {role: installation.current(role) for role in PINS}
    speaker_models = catalogue.speaker_models()
    if as_json:
        absent = dict.fromkeys(("name", "source", "sha256"))
        by_role = [
            {"role": role, "pinned": bool(own and own.sha256 == PINS[role].sha256)}
            | (own.json() if own else absent)
            for role, own in current.items()
        ]
        every = [own.json() | {"in_use": own == current[SPEAKER]} for own in speaker_models]
        output.print_json({"models": by_role, "speaker_models": every})
        return
    output.print_table((role, catalogue.state(role, own)) for role, own in current.items())
    if others := [own for own in speaker_models if own != current[SPEAKER]]:
        output.say("\nOther speaker models, for “model use” and “validate --model”:")
        output.print_table((own.sha256[:HASH_SHOWN], str(own.label)) for own in others)


def _say_installed(role: str, sha256: str) -> None:
    output.say(catalogue.state(role, installation.named(sha256)))


@model.command()
@_role
def download(role: str) -> None:
    """Fetch the default model from Hugging Face, and check it against its pinned hash."""
    with output.progress_bar("Downloading") as progress:
        _say_installed(role, fetching.download(role, progress))


@model.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_role
@click.option("--name", default="", help="What reports call it.  [default: the file's name]")
@click.option("--source", default="", help="Where it came from, such as its address and version.")
@click.option(
    "--kind",
    type=click.Choice(list(KINDS)),
    help="What a speaker model takes, if its file does not show that.",
)
def import_model(file: Path, role: str, name: str, source: str, kind: str | None) -> None:
    """Install an ONNX file, for new work."""
    _say_installed(role, installation.install(role, file, name=name, source=source, kind=kind))


@model.command()
@click.argument("name")
def use(name: str) -> None:
    """Go back to a speaker model, by its name or the start of its SHA-256."""
    sha256 = catalogue.find(name).sha256
    installation.use(sha256)
    _say_installed(SPEAKER, sha256)


@model.command()
def check() -> None:
    """Hash and run each model that new work uses."""
    for role in PINS:
        if own := installation.current(role):
            installation.check(role, installation.locate(own.sha256), own.sha256)
            output.say(f"{role}: {catalogue.state(role, own)} It is intact, and runs.")
        else:
            output.say(f"{role}: {catalogue.state(role, None)}")
