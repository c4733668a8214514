#!/usr/bin/env python3
"""A toy pass that turns divisions by powers of two into shifts, checked by `optwitness serve`.

It is right about `udiv`. It is wrong about `sdiv`, which rounds towards zero where `ashr` rounds
down. The script exits 0 if the oracle accepts the first and catches the second.

Usage: toy_pass.py [PATH-TO-OPTWITNESS]
"""

import json
import re
import subprocess
import sys
from typing import Any

SHIFTS: dict[str, str] = {"udiv": "lshr", "sdiv": "ashr"}


def divisions_to_shifts(module: str) -> str:
    def rewrite(match: re.Match[str]) -> str:
        opcode, operand, divisor = match[1], match[2], int(match[3])
        if divisor == 0 or divisor & (divisor - 1):
            return match[0]
        return f"{SHIFTS[opcode]} {operand}, {divisor.bit_length() - 1}"

    return re.sub(r"\b(udiv|sdiv) (i\d+ %\w+), (\d+)", rewrite, module)


class Oracle:
    """One server process, asked one request at a time."""

    def __init__(self, binary: str) -> None:
        self.server = subprocess.Popen([binary, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.requests = 0

    def ask(self, command: str, **fields: Any) -> dict[str, Any]:
        assert self.server.stdin and self.server.stdout
        self.requests += 1
        print(json.dumps({"id": self.requests, "command": command, **fields}), file=self.server.stdin, flush=True)
        reply = json.loads(self.server.stdout.readline())
        if "error" in reply:
            raise RuntimeError(reply["error"])
        result: dict[str, Any] = reply["result"]
        return result

    def close(self) -> None:
        self.server.communicate()


def main() -> int:
    oracle = Oracle(sys.argv[1] if len(sys.argv) > 1 else "optwitness")
    verdicts: list[str] = []
    for opcode in SHIFTS:
        source = f"define i32 @eighth(i32 %x) {{\n  %r = {opcode} i32 %x, 8\n  ret i32 %r\n}}\n"
        report = oracle.ask("check", source=source, target=divisions_to_shifts(source))
        verdicts.append(report["verdict"])
        print(f"{opcode}: {report['verdict']}")
        if witness := report.get("witness"):
            print(f"  input: {json.dumps(witness['input']['calls'])}")
            print(f"  {witness['observation']} is {witness['target']['observed']}, not {witness['source']['observed']}")
    oracle.close()
    return 0 if verdicts == ["agree", "counterexample"] else 1


if __name__ == "__main__":
    sys.exit(main())
