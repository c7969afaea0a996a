"""Items as they are stored, and the changes to them as the log records them."""

from collections import defaultdict

import msgspec

from forensic_gui.base.errors import Damaged, Refusal
from forensic_gui.base.stored import UnknownKey, from_stored, to_json, to_stored
from forensic_gui.case.contents import ITEM_KINDS, Contents, Item, key_of
from forensic_gui.case.database import NewerVersion
from forensic_gui.case.log import Data
from forensic_gui.case.patches import Patch, apply_patch, patches_between


def damaged(key: str) -> Damaged:
    """The refusal for an item that cannot be read."""
    return Damaged(f"The case is damaged (item {key}). Restore it from a backup.")


def read_item(key: str, text: str, *, logged: bool = False) -> Item:
    """The item that is stored under a key.

    A key that this version lacks comes from a newer one only if the log has it too. Otherwise it is
    damage, which the comparison with the log shows.
    """
    kind = key.partition("/")[0]
    if kind not in ITEM_KINDS:
        raise NewerVersion.because(f"it holds an item of the kind “{kind[:40]}”")
    try:
        item = from_stored(msgspec.json.decode(text), ITEM_KINDS[kind], known_keys_only=logged)
    except (
        UnknownKey
    ) as unknown:  # passing over it could change a result, and an edit would lose it
        raise NewerVersion.because(f"its item {key} has “{str(unknown)[:40]}”") from unknown
    except (msgspec.DecodeError, Refusal) as error:
        raise damaged(key) from error
    if key_of(item) != key:
        raise damaged(key)
    return item


def changed_keys(before: Contents, after: Contents) -> list[str]:
    """The keys of the items that were added, changed or dropped."""
    old, new = before.items, after.items
    return [
        key
        for key in old | new
        if old.get(key) is not new.get(key) and old.get(key) != new.get(key)
    ]


def logged_changes(before: Contents, after: Contents) -> Data:
    """An item that comes or goes is logged whole, and one that stays by its patches."""
    whole: list[tuple[str, str | None, str | None]] = []
    patches: list[Patch] = []
    for key in changed_keys(before, after):
        old, new = before.items.get(key), after.items.get(key)
        if old is None:
            whole.append((key, None, to_json(new)))
        elif new is None:
            whole.append((key, to_json(old), None))
        else:
            patches += patches_between(key, to_stored(old), to_stored(new))
    return Data(changes=tuple(whole), patches=tuple(patches))


def replayed(contents: Contents, data: Data, *, backwards: bool = False) -> Contents:
    """The contents with a log entry's changes made, or taken back."""
    items = dict(contents.items)
    for key, before, after in data.changes:
        text = before if backwards else after
        if text is None:
            items.pop(key, None)
        else:
            items[key] = read_item(key, text, logged=True)
    by_item: dict[str, list[Patch]] = defaultdict(list)
    for patch in data.patches:
        by_item[patch.item].append(patch.reversed() if backwards else patch)
    for key, patches in by_item.items():
        try:
            patched = to_stored(items[key])
            for patch in patches:
                apply_patch(patch, patched)
        except (LookupError, TypeError) as error:
            raise damaged(key) from error
        items[key] = read_item(key, to_json(patched), logged=True)
    return Contents(items)
