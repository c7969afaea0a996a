"""Run lint, types, import rules and tests, setting up first. Arguments go to pytest."""

import subprocess
import sys

from environment import PYTHON, ROOT, prepare, say

prepare(for_tests=True)
# Sound runs against the clock, so its tests, which mostly wait, have no others beside them.
all_tests = [
    ["pytest", "-q", "-m", "not realtime", "-n", "auto", "--maxprocesses", "4"],
    ["pytest", "-q", "-m", "realtime", "-n", "2"],
]
checks = (
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    *([["pytest", *sys.argv[1:]]] if sys.argv[1:] else all_tests),
)
failed = []
for program, *arguments in checks:
    say(f"== {program} {' '.join(arguments)}")
    if subprocess.call([str(PYTHON.parent / program), *arguments], cwd=ROOT):
        failed.append(program)
if failed:
    sys.exit(f"Failed: {', '.join(failed)}")
