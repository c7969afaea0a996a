"""Changes to the reference population, and to how it is matched to a recording."""

from dataclasses import replace

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import listed
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.edits import Change, Edit
from forensic_gui.case.population import LeftOutControl, Population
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


def leave_out_control(speaker: str, reason: str | None) -> Edit:
    """Stop using one control, for a reason that the report prints; or, with None, use it again."""

    def edit(contents: Contents) -> Change:
        population = contents.population
        if population is None or population.controls is None:
            raise Refusal("The case has no controls.")
        controls = population.controls
        if speaker not in controls.speakers:
            raise Refusal(
                f"There is no control “{speaker}”. Choose from {listed(controls.speakers, 30)}."
            )
        left_out = [own for own in controls.left_out if own.speaker != speaker]
        summary = f"The control {speaker} is used again"
        if reason is not None:
            left_out.append(LeftOutControl(speaker, reason.strip()))
            summary = f"Left out the control {speaker}: “{reason.strip()}”"
        changed = replace(population, controls=replace(controls, left_out=tuple(left_out)))
        return Change("setting", summary, contents.put(changed))

    return edit
