"""The command that looks after neural model files."""

from pathlib import Path

import click

from forensic_gui.cli import output
from forensic_gui.models import fetching, installation

_role = click.option(
    "--role",
    type=click.Choice(list(installation.PINS)),
    default=installation.SPEAKER,
    show_default=True,
)


@click.group(invoke_without_command=True)
@output.json_option
@click.pass_context
def model(context: click.Context, as_json: bool) -> None:
    """List, download, import and check neural models."""
    if context.invoked_subcommand is None:
        context.invoke(list_models, as_json=as_json)


@model.command("list")
@output.json_option
def list_models(as_json: bool) -> None:
    """Show which are installed."""
    found = {role: installation.installed(role) for role in installation.PINS}
    if as_json:
        listed = [
            {"role": role, "sha256": sha256, "pinned": sha256 == installation.PINS[role].sha256}
            for role, sha256 in found.items()
        ]
        output.print_json({"models": listed})
    else:
        output.print_table(
            (role, installation.PINS[role].state(sha256)) for role, sha256 in found.items()
        )


@model.command()
@_role
def download(role: str) -> None:
    """Fetch the default model from Hugging Face, and check it against its pinned hash."""
    with output.progress_bar("Downloading") as progress:
        output.say(installation.PINS[role].state(fetching.download(role, progress)))


@model.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_role
def import_model(file: Path, role: str) -> None:
    """Install an ONNX file, for new work."""
    output.say(installation.PINS[role].state(installation.install(role, file)))


@model.command()
def check() -> None:
    """Hash and run each installed model."""
    for role, pin in installation.PINS.items():
        if sha256 := installation.installed(role):
            installation.check(role, installation.locate(sha256), sha256)
            output.say(f"{role}: {pin.state(sha256)} It is intact, and runs.")
        else:
            output.say(f"{role}: {pin.state(sha256)}")
