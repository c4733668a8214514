#!/usr/bin/env python3
"""Times `optwitness reduce` beside llvm-reduce on the same inputs.

Each input is a Csmith program with a call to `pow` whose errno LLVM 22's libcalls-shrinkwrap loses.
Needs csmith, libcsmith-dev, clang-22, llvm-22 and llvm-22-runtime. Prints a Markdown table.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OPTIMIZER: str = "opt-22 -S -passes=libcalls-shrinkwrap"

MAIN: str = """
double pow(double, double); int *__errno_location(void); double exponent = -2000;
int main(void) { inner(1, 0); pow(2.0, exponent); printf("errno %d\\n", *__errno_location()); return 0; }
"""

# The usual test for a miscompile: the program prints something else once it is optimized.
NATIVE_TEST: str = f"""#!/bin/sh
ulimit -v 8000000
before=$(timeout 2 lli-22 "$1") || exit 1
optimized=$({OPTIMIZER} "$1") || exit 1
after=$(printf '%s\\n' "$optimized" | timeout 2 lli-22) || exit 1
[ "$before" != "$after" ]
"""


def output(*command: str | Path, stdin: str = "", folder: Path | None = None) -> str:
    return subprocess.run(command, input=stdin, cwd=folder, capture_output=True, text=True, check=True).stdout


def make_input(seed: int, folder: Path) -> Path:
    source = output("csmith", "--seed", str(seed), folder=folder).replace("int main (", "int inner (") + MAIN
    flags = ["-w", "-I/usr/include/csmith", "-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
    unoptimized = output("clang-22", *flags, "-x", "c", "-", "-o", "-", stdin=source)
    path = folder / f"input-{seed}.ll"
    path.write_text(output("opt-22", "-S", "-passes=sroa", stdin=unoptimized))
    return path


def instructions(path: Path) -> int:
    return len(re.findall(r"(?m)^  (?![ \];]|#dbg)", output("opt-22", "-S", path)))


def timed(command: list[str | Path], limit: float) -> str:
    """Runs a reducer. Both keep their best result on disk, so one that is cut off still has one."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        status = child.wait(limit)
    except subprocess.TimeoutExpired:
        os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        return f"cut off at {limit:.0f}"
    if status:
        sys.exit(f"{command[0]} exited with {status}")
    return f"{time.perf_counter() - start:.1f}"


def keeps_fault(optwitness: Path, path: Path) -> bool:
    """The call is still there, and the optimizer still changes a run that is defined."""
    check = subprocess.run([optwitness, "check", path, "--against", OPTIMIZER], capture_output=True)
    return "@pow(" in path.read_text() and check.returncode == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--optwitness", type=Path, default=Path("target/release/optwitness"))
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="for Csmith")
    parser.add_argument("--limit", type=float, default=600, help="seconds for each reduction")
    args = parser.parse_args()
    optwitness: Path = args.optwitness.resolve()

    print("| seed | reducer | seconds | instructions | fault kept |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        test, result = folder / "test.sh", folder / "result.ll"
        test.write_text(NATIVE_TEST)
        test.chmod(0o755)
        for seed in args.seeds:
            big = make_input(seed, folder)
            if subprocess.run([test, big], capture_output=True).returncode:
                print(f"seed {seed} is left out: its program does not end, or shows no fault", file=sys.stderr)
                continue
            reducers: dict[str, list[str | Path]] = {
                "optwitness": [optwitness, "reduce", big, "--against", OPTIMIZER, "-o", result],
                "llvm-reduce-22": ["llvm-reduce-22", big, "--test", test, "-o", result],
            }
            for reducer, command in reducers.items():
                result.write_text(big.read_text())
                seconds = timed(command, args.limit)
                sizes = f"{instructions(big)} to {instructions(result)}"
                kept = "yes" if keeps_fault(optwitness, result) else "no"
                print(f"| {seed} | {reducer} | {seconds} | {sizes} | {kept} |", flush=True)


if __name__ == "__main__":
    main()
