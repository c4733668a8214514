"""Talks to `optwitness serve`.

A request has a server to itself, and idle servers are kept for the next. So threads may ask at
once, and an optimizer may ask while its own request is waiting.
"""

import atexit
import contextlib
import functools
import importlib.metadata
import json
import os
import subprocess
import traceback
from collections.abc import Callable
from typing import Any

Optimizer = Callable[[str], str]


class Error(Exception):
    """A request that cannot be answered. What is wrong with an optimizer is in a report instead."""


class InvalidIR(Error):
    """A module that is not valid IR. `line` and `column` are those of its first error, from 1."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class Declined(Exception):
    """For an optimizer to raise on a module that it does not handle, which is no fault."""


@functools.cache
def _installed_command() -> str:
    """The command that came with this package, as its folder need not be on the PATH."""
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("optwitness") or []:
            if file.name in ("optwitness", "optwitness.exe") and os.path.isfile(path := str(file.locate())):
                return path
    return "optwitness"


def _answer(optimizer: Optimizer, module: str) -> dict[str, str]:
    try:
        output = optimizer(module)
    except Declined as reason:
        return {"declined": str(reason)}
    except (Exception, SystemExit) as error:
        # The first frame is this function's.
        frames = error.__traceback__ and error.__traceback__.tb_next
        trace = "".join(traceback.format_exception(type(error), error, frames))
        return {"failure": trace.encode(errors="backslashreplace").decode()}
    if not isinstance(output, str):
        raise TypeError(f"the optimizer must return the module as a str, not {type(output).__name__}")
    return {"module": output}


class _Server:
    def __init__(self) -> None:
        command = os.environ.get("OPTWITNESS") or _installed_command()
        try:
            # In a session of its own, it outlives a Ctrl-C at an interactive prompt.
            self.process = subprocess.Popen(
                [command, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as cause:
            raise Error(f"cannot start {command}: {cause}") from cause

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()
        line = self.process.stdout.readline()
        if not line.endswith(b"\n"):
            raise Error(f"`optwitness serve` ended with status {self.process.wait()}")
        reply: dict[str, Any] = json.loads(line)
        return reply

    def stop(self) -> None:
        self.process.kill()
        with contextlib.suppress(BrokenPipeError), self.process:
            pass


# By the process that started them, as a forked child must not share its parent's.
_idle: dict[int, list[_Server]] = {}


@atexit.register
def _stop_all() -> None:
    for server in _idle.pop(os.getpid(), []):
        server.stop()


def _take(idle: list[_Server]) -> _Server:
    with contextlib.suppress(IndexError):
        while (server := idle.pop()).process.poll() is not None:
            server.stop()
        return server
    return _Server()


def request(command: str, fields: dict[str, Any], optimizer: Optimizer | None = None) -> dict[str, Any]:
    idle = _idle.setdefault(os.getpid(), [])
    server = _take(idle)
    try:
        reply = server.exchange({**fields, "command": command})
        while "optimize" in reply:
            answer = _answer(optimizer, reply["optimize"]) if optimizer else {"cancel": "there is no optimizer"}
            reply = server.exchange(answer)
    except BaseException:
        # It is in the middle of a request.
        server.stop()
        raise
    idle.append(server)
    if errors := reply.get("errors"):
        raise InvalidIR(reply["error"], errors[0]["line"], errors[0]["column"])
    if "error" in reply:
        raise Error(reply["error"])
    result: dict[str, Any] = reply["result"]
    return result
