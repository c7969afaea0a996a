"""Run Forensic GUI from a checkout, setting it up first. With no arguments, run the demo."""

import os
import subprocess
import sys

from environment import PYTHON, prepare

prepare(for_tests=False)
command = [str(PYTHON), "-P", "-m", "forensic_gui", *(sys.argv[1:] or ["demo"])]
if os.name == "nt":  # exec there would not wait, and would lose the exit status
    sys.exit(subprocess.call(command))
os.execv(PYTHON, command)
