"""Times every feature through the window, the command line and the API, at two sizes.

Linux only. Run it under a display, such as `xvfb-run -a`. All of it takes about half an hour.
"""

import argparse
import importlib
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import workloads
from common import SCRATCH, header, row

INTERFACES = {"window": "Window", "commands": "Command", "api": "API"}
PARTS = ["start", "cases", *workloads.SIZES, "kernels", "corpora", "exhibits", "demo"]
Figures = dict[str, tuple[float, int]]


def run_steps(interface: str, name: str, inputs: str) -> None:
    """In a process of its own, with an empty cache. Prints each step's seconds and peak bytes."""
    module, figures = importlib.import_module(f"through_{interface}"), Figures()
    for title, act in getattr(module, name, lambda _: ())(
        workloads.Workload(Path(inputs), SCRATCH)
    ):
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        start, outcome = time.perf_counter(), act()
        peak_kb = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
        own = time.perf_counter() - start, 1024 * int(peak_kb)
        figures[title] = outcome if interface == "commands" else own
    if interface == "window":
        figures["Longest pause of the event loop"] = module.driver().longest_s, 0
        if slowest_s := module.driver().slowest_switch_s:
            figures["Slowest switch of stage"] = slowest_s, 0
        module.driver().window.close_unasked()
    print(json.dumps(figures))


def measure(interface: str, name: str, inputs: Path) -> Figures:
    command = [sys.executable, __file__, "--steps", interface, name, inputs]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def table(name: str, interfaces: list[str], kept: Path) -> None:
    folders = [kept / f"{name}-{size}" for size in workloads.SIZES[name]]
    for size, folder in zip(workloads.SIZES[name], folders, strict=True):
        workloads.make(name, size, folder)
    peers = measure("peers", name, folders[0])
    header(
        workloads.TITLES[name],
        "Through",
        "Seconds",
        "Ten times",
        "Growth",
        "Peak MB",
        "Ten times",
        "Times as fast as the peer",
    )
    for interface in interfaces:
        usual, large = (measure(interface, name, folder) for folder in folders)
        for title, (seconds, peak) in usual.items():
            more_s, more = large[title]
            memory = (f"{size / 1e6:,.0f}" if size else "" for size in (peak, more))
            ratio = f"{peers[title][0] / seconds:.1f}" if title in peers else ""
            times = f"{seconds:.2f}", f"{more_s:.2f}", f"{more_s / seconds:.1f}"
            row(title, INTERFACES[interface], *times, *memory, ratio)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--through", nargs="+", choices=list(INTERFACES), default=list(INTERFACES))
    parser.add_argument("--inputs", type=Path, help="Keep the inputs here, for the next run.")
    parser.add_argument("--steps", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.steps:
        run_steps(*options.steps)
        return
    for name in options.only:
        if name in workloads.SIZES:
            table(name, options.through, options.inputs or SCRATCH / "inputs")
        else:
            importlib.import_module(f"speed_{name}").main()


if __name__ == "__main__":
    main()
