"""Did the optimizer change what the program does? Fuzzing and differential testing for LLVM IR.

Modules go in and out as LLVM's own text, and an optimizer is any function from text to text.
Keyword options are the fields of the same request to `optwitness serve`.
"""

import warnings
from dataclasses import dataclass, field
from typing import Any, Literal

from ._server import Declined, Error, InvalidIR, Optimizer
from ._server import request as _request

__all__ = ["Declined", "Error", "InvalidIR", "Optimizer", "Report", "Verdict", "check", "generate", "reduce"]

Verdict = Literal["agree", "counterexample", "inconclusive"]


@dataclass(frozen=True)
class Report:
    """A verdict with its evidence. `str` gives it as `optwitness check` prints it."""

    verdict: Verdict
    kind: str | None
    """For a counterexample, what differs, such as `value`, `new-ub`, `invalid-ir` or `crash`."""
    functions: dict[str, Verdict]
    """The verdict on each entry that can reach a change, and each changed function that no input reached."""
    text: str = field(repr=False)
    json: dict[str, Any] = field(repr=False)
    """As `optwitness check --json` prints it."""

    def __str__(self) -> str:
        return self.text


def generate(seed: int = 0, **options: Any) -> str:
    """A random valid module, as `optwitness gen` prints it. Options include `aim`, `without` and `llvm`."""
    module: str = _request("gen", {"seed": seed, **options})["module"]
    return module


def check(source: str, target: str | Optimizer | None = None, **options: Any) -> Report:
    """Tests whether `target` refines `source`.

    `target` is a module, or an optimizer that makes it. A target that is not valid IR is a
    counterexample, and so is an optimizer that raises. Without one, `source` defines @src and @tgt.
    Options include `entries`, `inputs`, `time`, `strict` and `prove`.

    Raises `InvalidIR` if `source` is not valid.
    """
    if "before_step" in options:
        raise TypeError("before_step gives no verdict; use `optwitness check --before-step`")
    if isinstance(target, str) and len(target.strip().splitlines()) == 1 and "@" not in target:
        raise Error(f"the target must be a module's text or a function, not a file name or a command: {target!r}")
    fields = {"source": source, **options, "text": True}
    if callable(target):
        result = _request("check", {**fields, "ask": True}, target)
    else:
        result = _request("check", {**fields, "target": target})
    # With `each_pass`, the witnesses are those of the steps at fault.
    witnesses = [part["witness"] for part in [result, *result.get("blame", [])] if "witness" in part]
    return Report(
        verdict=result["verdict"],
        kind=witnesses[0]["kind"] if witnesses else None,
        functions={function["name"]: function["verdict"] for function in result.get("functions", [])},
        text=result.pop("text"),
        json=result,
    )


def reduce(source: str, optimizer: Optimizer, **options: Any) -> str:
    """A small module on which `optimizer` goes wrong as it does on `source`, be that by raising.

    `time` or `runs` ends the search early, with the smallest module so far. Other options are those
    of the checks. It warns if the optimizer does not give the same answer each time.

    Raises `InvalidIR` if `source` is not valid, and `Error` if there is no counterexample on it.
    """
    if not callable(optimizer) or "passes" in options:
        raise TypeError("reduce needs a function from text to text, and no `passes`")
    result = _request("reduce", {"source": source, **options}, optimizer)
    if result["flaky"]:
        warnings.warn("the optimizer is flaky, so the reduced module may not always show the fault", stacklevel=2)
    module: str = result["module"]
    return module
