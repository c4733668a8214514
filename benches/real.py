#!/usr/bin/env python3
"""Puts modules from real compilers through the round trip, the five passes, `run` and `check`.

Usage: benches/real.py FILE.ll...    Needs target/release/optwitness (or $OPTWITNESS) and opt-22.
Prints a table row for each, and fails if anything is lost, invalid or changed.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OURS = os.environ.get("OPTWITNESS", "target/release/optwitness")
PASSES = "ipconstprop,ipsccp,function-specialization,pgo-memop-opt,libcalls-shrinkwrap"


def timed(*command: str | Path) -> tuple[bytes, str]:
    """The output of a command that must succeed, and its time."""
    started = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=600).stdout
    return output, f"{time.perf_counter() - started:.1f} s"


def row(source: Path, folder: Path) -> list[str]:
    printed, target = folder / "printed.ll", folder / "target.ll"
    _, round_trip = timed(OURS, "opt", source, "-passes=verify", "-o", printed)
    if timed(OURS, "opt", printed, "-passes=verify")[0] != printed.read_bytes():
        sys.exit(f"{source}: printing it again changes it")
    _, passes = timed(OURS, "opt", source, f"-passes={PASSES}", "-o", target)
    for module in (printed, target):
        timed("opt-22", "-passes=verify", "-disable-output", module)

    run = "no `main`"
    if re.search(rb"^define .*@main\(", printed.read_bytes(), re.MULTILINE):
        output, run = timed(OURS, "run", source)
        if not output or timed(OURS, "run", target)[0] != output:
            sys.exit(f"{source}: it prints nothing, or something else after the passes")

    report, check = timed(OURS, "check", source, target, "--json")
    compared = json.loads(report)["counts"]["compared"]
    size = f"{source.stat().st_size / 1e6:.0f} MB"
    return [source.name, size, round_trip, passes, run, f"{check}, agrees on {compared:,} inputs"]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| module | size | round trip | five passes | `run` | `check` |\n" + "|---" * 6 + "|")
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            print("|", " | ".join(row(Path(name), Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
