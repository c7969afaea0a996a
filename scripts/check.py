"""Run lint, types, import rules and tests, setting up first. Arguments go to pytest."""

import subprocess
import sys

from environment import PYTHON, ROOT, prepare, say

prepare(for_tests=True)
checks = (
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", *sys.argv[1:]],
)
failed = []
for program, *arguments in checks:
    say(f"== {program} {' '.join(arguments)}")
    if subprocess.call([str(PYTHON.parent / program), *arguments], cwd=ROOT):
        failed.append(program)
if failed:
    sys.exit(f"Failed: {', '.join(failed)}")
