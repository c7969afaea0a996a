"""Every change that an examiner can make, with the words that the log gives it."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import clock, count, folded
from forensic_gui.case.contents import (
    Contents,
    Details,
    Entries,
    Item,
    Recording,
    Region,
    RegionKind,
    Role,
    Speaker,
)
from forensic_gui.case.diarization import CORRECTED
from forensic_gui.methods.registry import METHODS, most_accurate
from forensic_gui.models.pins import NamedModel
from forensic_gui.options.reading import Reading
from forensic_gui.options.settings import PARAMETERS, Settings


class Change(NamedTuple):
    """What an edit gives: the new contents, and the action and summary for the log."""

    action: str
    summary: str
    contents: Contents


Edit = Callable[[Contents], Change]


class Mark(NamedTuple):
    """A region that belongs to no recording yet."""

    start_s: float
    end_s: float
    kind: RegionKind
    label: str = ""


class Owner(NamedTuple):
    """Whose speech a recording holds. A questioned voice with no name takes the recording's."""

    role: Role
    name: str = ""


def find_speaker(contents: Contents, owner: Owner) -> Speaker | None:
    """The speaker with this role and name, in any letter case, or None."""
    named = (s for s in contents.speakers(owner.role) if folded(s.name) == folded(owner.name))
    return next(named, None)


def speaker_for(contents: Contents, owner: Owner, recording_name: str) -> Speaker:
    """The speaker of that name, or a new one. Only a name given on purpose pools recordings."""
    taken = [speaker.name for speaker in contents.speakers(owner.role)]
    name = owner.name.strip() or unused_name(recording_name, taken)
    return find_speaker(contents, owner) or Speaker(contents.next_id(), owner.role, name)


def unused_name(name: str, taken: Sequence[str]) -> str:
    """The name itself or, if it is taken, the first of “name (2)”, “name (3)”… that is not."""
    taken_folded = set(map(folded, taken))
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    return next(option for option in (name, *numbered) if folded(option) not in taken_folded)


def free_name(name: str, taken: Sequence[str]) -> str:
    """The name without spaces around it. One that is empty or taken is refused."""
    if not name.strip() or unused_name(name, taken) != name:
        raise Refusal("Choose a name that is not empty and that no one else has.")
    return name.strip()


def title_of(speaker: Speaker) -> str:
    """A speaker's role and name, as the log gives them."""
    return f"{'suspect' if speaker.role == 'suspect' else 'questioned voice'} “{speaker.name}”"


def _without_empty(contents: Contents) -> Contents:
    owners = {recording.speaker for recording in contents.recordings}
    empty = [s for s in contents.all(Speaker) if s.id not in owners and not s.hidden]
    return contents.put(*(replace(speaker, hidden=True) for speaker in empty))


def with_regions(contents: Contents, regions: list[Region]) -> Contents:
    """The contents with these regions added, each under a new id."""
    return contents.put(*(replace(r, id=n) for n, r in enumerate(regions, contents.next_id())))


def with_marks(contents: Contents, recording: int, marks: Sequence[Mark]) -> Contents:
    """The contents with a new region on the recording for each mark."""
    return with_regions(contents, [Region(0, recording, *mark) for mark in marks])


def placed(contents: Contents, owner: Owner, recording: Recording) -> tuple[Contents, Recording]:
    """Give a new recording its id and its speaker. Returns the contents with it, and it."""
    speaker = speaker_for(contents, owner, recording.name)
    contents = contents.put(speaker)
    recording = replace(recording, id=contents.next_id(), speaker=speaker.id)
    return contents.put(recording), recording


def add_recording(
    owner: Owner,
    name: str,
    sha256: str,
    reading: Reading = Reading(),
    channel: int | None = None,
    entries: Entries = Entries(),
    marks: Sequence[Mark] = (),
    origin: str = "",
    full_quality: str | None = None,
) -> Edit:
    """The edit that adds an imported file's channel to a speaker, with its regions."""

    def edit(contents: Contents) -> Change:
        draft = Recording(0, 0, name, sha256, reading, channel, entries, full_quality)
        changed, recording = placed(contents, owner, draft)
        speaker = changed.get(Speaker, recording.speaker)
        for other in contents.recordings_of(speaker.id):
            same = (other.sha256, other.reading, other.channel) == (sha256, reading, channel)
            if same and full_quality is None:
                raise Refusal(f"{title_of(speaker)} has this recording already, as {other.name}.")
        summary = f"Imported {name} (SHA-256 {sha256}) for {title_of(speaker)}"
        summary += f". {origin}" if origin else ""
        return Change("import", summary, with_marks(changed, recording.id, marks))

    return edit


def move_recording(identifier: int, owner: Owner) -> Edit:
    """The edit that gives a recording to another speaker."""

    def edit(contents: Contents) -> Change:
        recording = contents.get(Recording, identifier)
        speaker = speaker_for(contents, owner, recording.name)
        changed = contents.put(speaker, replace(recording, speaker=speaker.id))
        pooled = speaker.role == "questioned" and contents.recordings_of(speaker.id)
        verb = f"Pooled {recording.name} with" if pooled else f"Moved {recording.name} to"
        return Change("edit", f"{verb} {title_of(speaker)}", _without_empty(changed))

    return edit


def remove_recordings(identifiers: Sequence[int]) -> Edit:
    """The edit that hides recordings. Their originals stay in the case."""

    def edit(contents: Contents) -> Change:
        recordings = [contents.get(Recording, identifier) for identifier in identifiers]
        changed = contents.put(*(replace(recording, hidden=True) for recording in recordings))
        names = ", ".join(
            f"{r.name} of {title_of(contents.get(Speaker, r.speaker))}" for r in recordings
        )
        return Change("remove", f"Removed {names}", _without_empty(changed))

    return edit


def rename_speaker(identifier: int, name: str) -> Edit:
    """The edit that gives a speaker a name that no other of that role has."""

    def edit(contents: Contents) -> Change:
        speaker = contents.get(Speaker, identifier)
        others = [s.name for s in contents.speakers(speaker.role) if s.id != identifier]
        renamed = replace(speaker, name=free_name(name, others))
        return Change(
            "edit", f"Renamed {title_of(speaker)} to “{renamed.name}”", contents.put(renamed)
        )

    return edit


def choose_channel(identifier: int, channel: int) -> Edit:
    """The edit that picks a recording's channel, and drops what was derived from another."""

    def edit(contents: Contents) -> Change:
        before = contents.get(Recording, identifier)
        heard: list[Item] = [
            *contents.corrections(identifier),
            *filter(None, [contents.diarization(identifier)]),
        ]
        heard += [region for region in contents.regions_of(identifier) if region.proposed]
        after = replace(before, channel=channel, overruled=())
        if before.channel == channel:
            heard, after = [], before
        summary = f"Chose channel {channel} of {before.name}"
        if heard or after.overruled != before.overruled:
            summary += ", and dropped what was proposed or corrected on the other"
        return Change("edit", summary, contents.put(after).drop(heard))

    return edit


def confirm_one_voice(identifier: int) -> Edit:
    """It overrules the check for a second voice, until the channel or the regions change."""

    def edit(contents: Contents) -> Change:
        recording = contents.get(Recording, identifier)
        changed = contents.put(replace(recording, one_voice=contents.scope(recording)))
        return Change("edit", f"{recording.name}: listened, and confirmed one voice", changed)

    return edit


def _texts(entered: Details | Entries, texts: dict[str, str]) -> str:
    labels = {text.name: text.metadata["label"] for text in fields(entered)}
    changed = [name for name, text in texts.items() if text != getattr(entered, name)]
    return ", ".join(f"{labels[name].lower()} to “{texts[name]}”" for name in changed)


def set_details(texts: dict[str, str]) -> Edit:
    """The edit that sets the case's details, by field name."""

    def edit(contents: Contents) -> Change:
        changed = contents.put(replace(contents.details, **texts))
        return Change("edit", f"Set {_texts(contents.details, texts)}", changed)

    return edit


def set_entries(identifier: int, texts: dict[str, str]) -> Edit:
    """The edit that sets what the examiner entered about a recording, by field name."""

    def edit(contents: Contents) -> Change:
        recording = contents.get(Recording, identifier)
        changed = contents.put(replace(recording, entries=replace(recording.entries, **texts)))
        return Change("edit", f"{recording.name}: set {_texts(recording.entries, texts)}", changed)

    return edit


def set_settings(settings: Settings) -> Edit:
    """The edit that changes the analysis settings, and logs each old and new value."""

    def edit(contents: Contents) -> Change:
        before = contents.analysis.settings
        moves = [
            f"{PARAMETERS[name].label} from {PARAMETERS[name].show(getattr(before, name))} "
            f"to {PARAMETERS[name].show(getattr(settings, name))}"
            for name in settings.differences(before)
        ]
        return Change("setting", "; ".join(moves), contents.with_settings(settings))

    return edit


def set_method(method: str) -> Edit:
    """The edit that chooses the method that orders the ranking."""

    def edit(contents: Contents) -> Change:
        analysis = contents.analysis.ordered_by(method)
        return Change("setting", f"Ordered by {analysis.method}", contents.put(analysis))

    return edit


def set_model(model: NamedModel | None) -> Edit:
    """A method that the program chose follows the model."""

    def edit(contents: Contents) -> Change:
        analysis = contents.analysis.with_model(model)
        if not model and contents.population and METHODS[contents.population.method].needs_model:
            raise Refusal("The likelihood ratios use the neural model. Change their method first.")
        if analysis.automatic or METHODS[analysis.method].needs_model:
            analysis = replace(analysis, method=most_accurate(has_model=bool(model)))
        summary = f"Neural model {model or 'removed'}; ordered by {analysis.method}"
        return Change("setting", summary, contents.put(analysis))

    return edit


def _marked(marks: Sequence[Mark] | Sequence[Region]) -> str:
    if len(marks) != 1:
        return count(len(marks), "region")
    mark = marks[0]
    label = f" “{mark.label}”" if mark.label else ""
    return f"{mark.kind}{label} at {clock(mark.start_s, 2)}–{clock(mark.end_s, 2)}"


def add_regions(identifier: int, marks: Sequence[Mark], origin: str = "") -> Edit:
    """The edit that marks regions on a recording. `origin` says where they came from."""

    def edit(contents: Contents) -> Change:
        name = contents.get(Recording, identifier).name
        summary = f"{name}: marked {_marked(marks)}" + (f" from {origin}" if origin else "")
        return Change("edit", summary, with_marks(contents, identifier, marks))

    return edit


def change_region(identifier: int, mark: Mark) -> Edit:
    """The edit that changes one region. A proposed one then counts as corrected."""

    def edit(contents: Contents) -> Change:
        region = contents.get(Region, identifier)
        name = contents.get(Recording, region.recording).name
        proposed = region.proposed and region.proposed.removesuffix(CORRECTED) + CORRECTED
        given_away = region.given_away and mark.kind == region.kind
        changed = contents.put(Region(identifier, region.recording, *mark, given_away, proposed))
        return Change("edit", f"{name}: changed {_marked([region])} to {_marked([mark])}", changed)

    return edit


def remove_regions(identifiers: Sequence[int]) -> Edit:
    """The edit that removes regions of one recording."""

    def edit(contents: Contents) -> Change:
        regions = [contents.get(Region, identifier) for identifier in identifiers]
        name = contents.get(Recording, regions[0].recording).name
        return Change("remove", f"{name}: removed {_marked(regions)}", contents.drop(regions))

    return edit
