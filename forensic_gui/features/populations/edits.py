"""Changes to the reference population, and to how it is matched to a recording."""

from dataclasses import replace

from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.edits import Change, Edit
from forensic_gui.case.population import Population
from forensic_gui.options.condition import Condition


def set_population(population: Population | None) -> Edit:
    """The edit that chooses the case's reference population or, with None, removes it."""

    def edit(contents: Contents) -> Change:
        if population is None:
            return Change(
                "remove",
                "Removed the reference population",
                contents.drop(contents.all(Population)),
            )
        analysis = contents.analysis.using(population.method)[0]
        return Change("setting", population.statement(), contents.put(population, analysis))

    return edit


def set_condition(identifier: int, condition: Condition | None) -> Edit:
    """The edit that states a recording's condition. With None, it is measured."""

    def edit(contents: Contents) -> Change:
        recording = replace(contents.get(Recording, identifier), condition=condition)
        summary = (
            f"{recording.name}: the population is matched to {condition or 'what is measured'}"
        )
        return Change("setting", summary, contents.put(recording))

    return edit
