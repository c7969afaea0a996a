"""A suspect's guided recording, after section 2 of Ortega-García and others (1998)."""

import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.places import data_folder, resource
from forensic_gui.base.tables import read_text
from forensic_gui.base.words import folded
from forensic_gui.case import edits
from forensic_gui.case.contents import Contents, Entries, Recording
from forensic_gui.engine.session import Session
from forensic_gui.features.quality.examination import examine


class Prompt(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One task of a guided recording, with what the speaker is told and shown."""

    task: Annotated[str, msgspec.Meta(min_length=1)]
    instruction: str
    text: str = ""
    same_text_as: str = ""
    style: str = ""


class Script(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The prompts of a guided recording, in order."""

    prompts: Annotated[tuple[Prompt, ...], msgspec.Meta(min_length=1)] = msgspec.field(
        name="prompt"
    )
    language: str = ""
    target_net_speech_s: Annotated[float, msgspec.Meta(gt=0, le=36_000)] = 180

    def progress(self, net_speech_s: float) -> str:
        return f"Net speech: {net_speech_s:.0f} of {self.target_net_speech_s:.0f} s"

    def text(self, prompt: Prompt) -> str:
        return next((p.text for p in self.prompts if p.task == prompt.same_text_as), prompt.text)

    def entries(self, prompt: Prompt, session: str) -> Entries:
        return Entries(
            language=self.language, style=prompt.style, session=session, task=prompt.task
        )


def own_prompts() -> Path:
    """Where a laboratory can put a script to replace the shipped one."""
    return data_folder() / "prompts.toml"


def editable_prompts() -> Path:
    """The user's own copy, which is made from the shipped one the first time."""
    with naming(own_prompts()):
        if not own_prompts().exists():
            data_folder().mkdir(0o700, parents=True, exist_ok=True)
            shutil.copyfile(resource("prompts.toml"), own_prompts())
    return own_prompts()


def load_script(path: Path | None = None) -> Script:
    """The script in a file. By default the laboratory's own, or else the shipped one."""
    path = path or (own_prompts() if own_prompts().exists() else resource("prompts.toml"))
    with naming(path):
        try:
            script = msgspec.convert(tomllib.loads(read_text(path)), Script)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
            raise Refusal(f"the prompts cannot be read ({error}).") from error
        tasks = {prompt.task for prompt in script.prompts}
        if len(tasks) < len(script.prompts):
            raise Refusal("two prompts have the same task. Give each its own name.")
        if unknown := {prompt.same_text_as for prompt in script.prompts} - tasks - {""}:
            raise Refusal(f"same_text_as names “{min(unknown)}”, which is no prompt's task.")
    return script


@dataclass(frozen=True)
class GuidedSession:
    """One suspect in one recording session. The case itself says how far it has come."""

    suspect: str
    session: str

    def takes(self, contents: Contents, task: str | None = None) -> list[Recording]:
        speaker = edits.find_speaker(contents, edits.Owner("suspect", self.suspect))
        own = contents.recordings_of(speaker.id) if speaker else []
        return [
            r
            for r in own
            if folded(r.entries.session) == folded(self.session)
            and r.entries.task
            and (task is None or folded(task) == folded(r.entries.task))
        ]

    def net_speech_s(self, session: Session) -> float:
        tasks = {folded(recording.entries.task) for recording in self.takes(session.contents)}
        return sum(_most_speech_s(session, self.takes(session.contents, task)) for task in tasks)

    def supersede(self, session: Session, retake: Sequence[Recording]) -> list[str]:
        """Hide a task's earlier takes, unless the new one is much poorer. Gives any warning."""
        same_task = self.takes(session.contents, retake[0].entries.task) if retake else []
        earlier = [recording for recording in same_task if recording not in retake]
        if earlier and _most_speech_s(session, retake) < _most_speech_s(session, earlier) / 2:
            return ["The retake has much less speech than the earlier take, so both were kept."]
        if earlier:
            session.store.apply(edits.remove_recordings([recording.id for recording in earlier]))
        return []


def _most_speech_s(session: Session, recordings: Sequence[Recording]) -> float:
    """A second microphone hears the same speech, so only the best counts."""
    found = (examine(session.speech_store, session.contents, r)[0].quality for r in recordings)
    return max((quality.net_speech_s for quality in found if quality), default=0)
