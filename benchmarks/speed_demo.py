"""From an empty cache to the demo's first likelihood ratios. Part of `speed.py`."""

import os

from common import command_seconds, forget_cache, header, neural_model, row

from forensic_gui.features.demo.population import forget_recordings


def _time(title: str, *arguments: str) -> None:
    before = os.times()
    elapsed_s, _ = command_seconds("demo", "--json", *arguments)
    after = os.times()
    used_s = after.children_user + after.children_system
    row(title, f"{elapsed_s:.1f}", f"{used_s - before.children_user - before.children_system:.1f}")


def main() -> None:
    header("`demo`, with the program's start", "Seconds", "Processor seconds")
    os.environ.pop("FORENSIC_GUI_MODEL", None)
    forget_cache()
    _time("The ranking, from an empty cache")
    for title in ("The first LRs, from an empty cache", "The same with the neural model"):
        forget_cache()
        forget_recordings()
        _time(title, "--with-population")
        neural_model()
    _time("Those again, from the cache", "--with-population")
