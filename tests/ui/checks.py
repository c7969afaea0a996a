"""What must hold of the window, whatever was done to it."""

from forensic_gui.audio.library import Library
from forensic_gui.base.cache import Cache
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.compare import compare, fingerprint


def assert_honest(user):
    """At any moment: what is not marked as out of date belongs to the case as it stands."""
    controller, panel = user.controller, user.workspace.ranking
    if controller.session is not None:
        assert panel.table.stale == controller.stale
        assert controller.stale or controller.comparison.fingerprint == fingerprint(
            controller.contents
        )
        if not controller.stale and controller.ranking:
            assert {row.speaker for row in controller.ranking.rows} <= set(panel.table.keys)


def assert_recovers(user):
    """At rest: the window shows what is stored, and what a run with no cache gives."""
    user.wait()
    assert user.window.isEnabled()
    if (session := user.controller.session) is None:
        return
    if user.controller.stale:
        assert "F5" in user.controller.waiting
        user.choose("analysis.compare_again")
    assert_honest(user)
    assert not user.controller.stale
    assert user.controller.contents == session.contents.without_chains
    assert session.record_problems() == []
    speech_store = SpeechStore(
        Library(cache := Cache(None)), session.locate, session.speech_store.external
    )
    assert user.controller.comparison == compare(speech_store, session.contents)
    cache.close()
