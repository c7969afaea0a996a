"""Proposals for a recording's labels, from its folders' and its own name."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from forensic_gui.base.words import normalised

_SEX_WORDS = {
    "M": ("m", "male", "males", "man", "men"),
    "F": ("f", "female", "females", "woman", "women"),
}
_LANGUAGES = (
    "arabic", "bengali", "cantonese", "czech", "danish", "dutch", "english", "finnish", "french",
    "german", "greek", "hindi", "hungarian", "italian", "japanese", "korean", "latvian",
    "lithuanian", "mandarin", "norwegian", "persian", "polish", "portuguese", "punjabi", "romanian",
    "russian", "spanish", "swedish", "turkish", "ukrainian", "urdu", "vietnamese",
)  # fmt: skip
_STYLE_WORDS = {
    "read": ("read", "reading"),
    "spontaneous": ("spontaneous", "spont"),
    "conversation": ("conversation", "conv", "dialogue", "dialog"),
    "interview": ("interview",),
    "monologue": ("monologue",),
}
_MEANINGS = {
    "sex": {word: sex for sex, words in _SEX_WORDS.items() for word in words},
    "language": {language: language for language in _LANGUAGES},
    "style": {word: style for style, words in _STYLE_WORDS.items() for word in words},
}
_WORD = re.compile(r"[^\W\d_]+")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-2]\d|3[01])(?!\d)")
_NUMBERED_SESSION = re.compile(r"(?<![a-z])(?:session|sess|ses|s)[-_ ]?0*(\d+)", re.IGNORECASE)
_CUT = re.compile(r"[-_ .]*(?<![a-z])(?:part|cut|segment|seg|chunk|clip)[-_ ]?\d+$", re.IGNORECASE)
# Ten names that all begin with M or F are a code, and no longer Maria and Frank by chance.
_LEAST_NAMES_FOR_INITIALS = 10


def guess_labels(names: Sequence[str]) -> list[dict[str, str]]:
    """For each path within one corpus, the labels that can be guessed, by column."""
    paths = [PurePosixPath(normalised(name)) for name in names]
    flat = all(len(path.parts) == 1 for path in paths)
    places = [_speaker_and_rest(path, flat) for path in paths]
    by_initial = _initials_give_sex({speaker for speaker, _ in places} - {""})
    guesses = []
    for path, (speaker, rest) in zip(paths, places, strict=True):
        session = _session(rest, speaker)
        guess = {
            "speaker": speaker,
            "session": session,
            # A single letter in a file's own name is as likely to be a microphone or a task.
            "sex": _meaning("sex", " ".join([speaker, *path.parts[: -len(rest)]])),
            "language": _meaning("language", str(path)),
            "style": _meaning("style", str(path)),
        }
        if by_initial and not guess["sex"]:
            guess["sex"] = speaker[:1].upper()
        guesses.append(guess)
    return guesses


def _speaker_and_rest(path: PurePosixPath, flat: bool) -> tuple[str, tuple[str, ...]]:
    """The speaker, and the names below theirs. A loose file among speakers' folders has none."""
    *folders, _ = path.parts
    if len(folders) > 1 and folders[0].casefold() in _MEANINGS["sex"]:
        folders = folders[1:]
    if folders:
        return folders[0], (*folders[1:], path.stem)
    if flat:
        return re.split(r"(?<=..)[-_ ]", path.stem)[0], (path.stem,)
    return "", (path.stem,)


def _session(rest: tuple[str, ...], speaker: str) -> str:
    """Its folder within the speaker's; or else the date or session in its name; or that name."""
    if len(rest) > 1:
        return rest[0]
    stem = rest[0]
    if date := _DATE.search(stem):
        return "-".join(date.groups())
    if numbered := _NUMBERED_SESSION.search(stem.removeprefix(speaker)):
        return f"session {numbered[1]}"
    return _CUT.sub("", stem) or "cuts"


def _meaning(column: str, text: str) -> str:
    """What the words of a name say for one column, unless they disagree."""
    meanings = _MEANINGS[column]
    said = {meanings[word] for word in _WORD.findall(text.casefold()) if word in meanings}
    return said.pop() if len(said) == 1 else ""


def _initials_give_sex(speakers: Collection[str]) -> bool:
    initials = {speaker[0].upper() for speaker in speakers}
    return len(speakers) >= _LEAST_NAMES_FOR_INITIALS and initials <= {"M", "F"}
