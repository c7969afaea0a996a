import os
import stat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensic_gui.base.cache import Cache


def put(cache, key, length=100):
    with cache.writing(key) as writer:
        writer.append(np.arange(length, dtype=np.float32))
        writer.finish(b"about")


def test_an_entry_comes_back_and_the_folder_is_private(tmp_path):
    cache = Cache(tmp_path / "cache")
    put(cache, "key", 5_000_000)
    samples, description = cache.read("key")
    assert (samples[-1], description) == (4_999_999, b"about")
    assert os.name == "nt" or stat.S_IMODE(cache.folder.stat().st_mode) == 0o700


@given(place=st.integers(0, 416), cut=st.booleans())
def test_a_damaged_entry_is_never_used(tmp_path, place, cut):
    cache = Cache(tmp_path)
    put(cache, "key")
    (path,) = tmp_path.iterdir()
    data = bytearray(path.read_bytes())
    data[place] ^= 0x10
    path.write_bytes(data[:place] if cut else data)
    found = cache.read("key")
    assert found is None


def test_another_users_entries_are_not_believed(tmp_path, monkeypatch):
    put(Cache(tmp_path / "cache"), "key")
    monkeypatch.setenv("FORENSIC_GUI_HOME", str(tmp_path / "someone else"))
    assert Cache(tmp_path / "cache").read("key") is None


def test_the_oldest_entries_go_past_the_limit(tmp_path):
    cache = Cache(tmp_path, limit_bytes=1000)
    put(cache, "old")
    os.utime(next(tmp_path.iterdir()), (0, 0))
    put(cache, "newer")
    put(cache, "newest")
    assert [cache.read(key) is not None for key in ("old", "newer", "newest")] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize("length", [100, 5_000_000], ids=["read", "mapped"])
def test_a_write_to_an_entry_is_an_error_at_any_size(tmp_path, length):
    cache = Cache(tmp_path)
    made, kept = (cache.array("key", lambda: np.ones(length)) for _ in range(2))
    for samples in (made, kept, cache.read("key")[0]):
        with pytest.raises(ValueError, match="read-only"):
            samples[0] = 2
