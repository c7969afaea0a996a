import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_everything_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("forensic_gui", "resources", "docs"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    shipped = {p.relative_to(source).as_posix() for p in source.rglob("*") if p.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
        moved = (re.sub("^docs/", "manual/", name) for name in shipped)
        expected = {n if n.startswith("forensic_gui/") else f"forensic_gui/{n}" for n in moved}
        assert expected <= set(wheel.namelist())
    script = "import sys, forensic_gui.cli.main as m; print(m.__file__, file=sys.stderr); m.main()"
    outcome = subprocess.run(
        [sys.executable, "-c", script, "demo", "--json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert outcome.stderr.startswith(str(site))
    assert json.loads(outcome.stdout)["ranking"][0]["suspect"] == "Synthetic suspect C"
