"""The options that choose a reference population, and say what is known of its fit."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.files import printable
from forensic_gui.case.population import ANSWERS, ASPECTS, SET_ORIGINS, SEXES
from forensic_gui.cli.options import Options, all_of, folder_path
from forensic_gui.options.scale import ENFSI, VerbalScale

if TYPE_CHECKING:
    from forensic_gui.features.populations.choosing import PopulationRequest

_PATHS = {
    "population_questioned": "questioned",
    "controls": "controls",
    "controls_questioned": "controls_questioned",
}
_TEXTS = {
    "sex": "sex",
    "population_language": "language",
    "population_condition": "condition",
    "population_source": "source",
    "population_consent": "consent",
    "questioned_set": "questioned_origin",
    "questioned_set_note": "questioned_note",
    "same": "same",
    "different": "different",
}
_SWITCHES = ("separate_sessions", "same_conditions", "without_questioned")
"""These three give each option's field of the request."""
_CHOOSING_RECORDINGS = (
    "population_questioned", "without_questioned", "sex", "population_language",
    "population_condition",
)  # fmt: skip


def population_options[F: Callable[..., Any]](command: F) -> F:
    """Add the options that choose a reference population and its controls."""
    return all_of(
        click.option(
            "--population",
            metavar="DIRECTORY|NAME",
            help="A reference population: a folder for each speaker, or a name in the library.",
        ),
        click.option(
            "--population-questioned",
            type=folder_path,
            help="Recordings of the same speakers in the questioned condition.",
        ),
        click.option(
            "--without-questioned",
            is_flag=True,
            help="Leave aside those that the library has for it.",
        ),
        click.option(
            "--questioned-set",
            type=click.Choice(list(SET_ORIGINS), case_sensitive=False),
            help="How those were made.",
        ),
        click.option("--questioned-set-note", help="The same in your own words, for the report."),
        click.option(
            "--sex",
            type=click.Choice(list(SEXES), case_sensitive=False),
            help="The case's sex: keep its speakers or, with no table, confirm that all have it.",
        ),
        click.option("--population-language", help="Keep its recordings in this language."),
        click.option("--population-condition", help="Keep its known recordings in this condition."),
        click.option("--population-source", help="Where its recordings come from, for the report."),
        click.option("--population-consent", help="What its speakers agreed to."),
        click.option(
            "--controls",
            type=folder_path,
            help="Five or more other people, recorded as the suspect was.",
        ),
        click.option(
            "--controls-questioned",
            type=folder_path,
            help="Five or more other people, recorded as the questioned voice was.",
        ),
        click.option(
            "--same-conditions",
            is_flag=True,
            help="State that both voices were recorded alike, so that one set of controls serves.",
        ),
        click.option(
            "--population-matches",
            is_flag=True,
            help="State that its language, accent, style and conditions are all the same as the "
            "case's, and that its sessions are separate occasions.",
        ),
        *(
            click.option(
                f"--fit-{field}",
                type=click.Choice(ANSWERS, case_sensitive=False),
                help=f"State how its {title} compare{'' if title[-1] == 's' else 's'}.",
            )
            for field, title in ASPECTS.items()
        ),
        click.option(
            "--separate-sessions",
            is_flag=True,
            help="State that each of a speaker's files or sessions is a separate occasion.",
        ),
    )(command)


def proposition_options[F: Callable[..., Any]](command: F) -> F:
    """Add the options for the two propositions and the verbal scale."""
    return all_of(
        click.option("--same", help="The same-speaker proposition."),
        click.option("--different", help="The different-speaker proposition."),
        click.option("--scale", help=f"The verbal scale.  [default: {ENFSI}]"),
    )(command)


def request_from(
    options: Options, present: PopulationRequest | None = None
) -> PopulationRequest | None:
    """The population that the options ask for, or None if they ask nothing.

    Without `--population`, they may change what `present` says of a case's own, or its controls.
    """
    answers = [f"fit_{field}" for field in ASPECTS]
    names = (*_PATHS, *_TEXTS, *_SWITCHES, *answers, "scale", "population_matches")
    given = {name: options[name] for name in names if options.get(name) not in (None, False)}
    if options["population"] is not None:
        from forensic_gui.features.populations.choosing import PopulationRequest

        request = PopulationRequest().of_corpus(options["population"])
    else:
        for name in given:
            if present is None or name in _CHOOSING_RECORDINGS:
                raise click.UsageError(f"--{name.replace('_', '-')} needs --population.")
        if present is None or not given:
            return None
        request = present
    fields: Options = {field: given[name] for name, field in _PATHS.items() if name in given}
    fields |= {field: printable(given[name]) for name, field in _TEXTS.items() if name in given}
    fields |= {name: True for name in _SWITCHES if name in given}
    if "scale" in given:
        fields["scale"] = VerbalScale.parse(printable(given["scale"]))
    if given.keys() & {"controls", "controls_questioned"}:
        fields |= {"keep_controls": False, "same_conditions": "same_conditions" in given}
    fit = {name.removeprefix("fit_"): given[name] for name in answers if name in given}
    request = replace(request, fit=replace(request.fit, **fit), **fields)
    may_have_set = request.questioned or request.entry or request.keep_recordings
    if given.keys() & {"questioned_set", "questioned_set_note"} and not may_have_set:
        raise click.UsageError(
            "--questioned-set is about --population-questioned, which is absent."
        )
    if request.questioned and request.without_questioned:
        raise click.UsageError("Give either --population-questioned or --without-questioned.")
    if "population_matches" not in given:
        return request
    if any(answer != "same" for answer in fit.values()):
        raise click.UsageError("--population-matches says that all four are the same.")
    return request.matching()
