"""What must hold of the window, whatever was done to it."""

from forensic_gui.audio.library import Library
from forensic_gui.base.cache import Cache
from forensic_gui.casework.comparing.compare import compare, fingerprint
from forensic_gui.casework.workbench import Workbench


def assert_honest(user):
    """At any moment: what is not marked as out of date belongs to the case as it stands."""
    desk, panel = user.desk, user.workspace.ranking
    if desk.session is not None:
        assert panel.table.stale == desk.stale
        assert desk.stale or desk.comparison.fingerprint == fingerprint(desk.contents)
        if not desk.stale and desk.ranking:
            assert {row.speaker for row in desk.ranking.rows} <= set(panel.table.keys)


def assert_recovers(user):
    """At rest: the window shows what is stored, and what a run with no cache gives."""
    user.wait()
    assert user.window.isEnabled()
    if (session := user.desk.session) is None:
        return
    if user.desk.stale:
        assert "F5" in user.desk.waiting
        user.choose("Compare again")
    assert_honest(user)
    assert not user.desk.stale
    assert user.desk.contents == session.contents
    assert session.record_problems() == []
    bench = Workbench(Library(cache := Cache(None)), session.locate, session.bench.supply)
    assert user.desk.comparison == compare(bench, session.contents)
    cache.close()
