import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import optwitness

SOURCE = """\
define i8 @f(i8 %x) {
  %y = xor i8 %x, 5
  %z = sdiv i8 %y, 2
  ret i8 %z
}
define i8 @g(i8 %x) {
  %y = add nsw i8 %x, 1
  ret i8 %y
}
"""


def wrong(module: str) -> str:
    return module.replace("sdiv", "udiv").replace(" nsw", "")


def raises(module: str) -> str:
    if "sdiv" in module:
        raise KeyError("sdiv")
    assert "xor" not in module
    return module


def test_each_function_has_its_verdict() -> None:
    report = optwitness.check(SOURCE, wrong(SOURCE))
    assert (report.verdict, report.kind) == ("counterexample", "value")
    assert report.functions == {"f": "counterexample", "g": "agree"}
    assert str(report).startswith("counterexample (value")
    assert optwitness.check(SOURCE, wrong).json == report.json
    assert optwitness.check(SOURCE, wrong, entries=["g"]).verdict == "agree"


def test_an_invalid_source_raises_with_its_place() -> None:
    for broken, place in [("sdiv i8 %q, 2", (3, 16)), ("sdiv i8 %z, 2", (3, 3))]:
        with pytest.raises(optwitness.InvalidIR, match="source:3") as caught:
            optwitness.check(SOURCE.replace("sdiv i8 %y, 2", broken), SOURCE)
        assert (caught.value.line, caught.value.column) == place
    assert optwitness.check(SOURCE, SOURCE.replace("%y, 2", "%q, 2")).kind == "invalid-ir"


def test_bad_usage_raises() -> None:
    with pytest.raises(optwitness.Error, match="unknown field `sead`"):
        optwitness.generate(sead=1)
    with pytest.raises(optwitness.Error, match="nothing to reduce: agree"):
        optwitness.reduce(SOURCE, str)
    with pytest.raises(TypeError, match="not NoneType"):
        optwitness.reduce(SOURCE, print)  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="needs a function"):
        optwitness.reduce(SOURCE, "opt -S")  # type: ignore[arg-type]
    with pytest.raises(optwitness.Error, match="not a file name"):
        optwitness.check(SOURCE, "after.ll")
    with pytest.raises(optwitness.Error, match="makes no call"):
        optwitness.check(SOURCE, wrong, replay=optwitness.check(SOURCE, wrong).json)


def test_reduction_keeps_the_entry_that_was_named() -> None:
    small = optwitness.reduce(SOURCE.replace("define i8 @f", "define internal i8 @h"), wrong, entries=["h"])
    assert "@h" in small and "sdiv" in small and "xor" not in small


def test_a_pass_that_reads_typed_pointers_gets_them() -> None:
    def typed(module: str) -> str:
        assert "ptr" not in module
        return module.replace("store i8 1", "store i8 2")

    source = "define void @f(i8* %p, i8 %x) {\n  %y = xor i8 %x, 5\n  store i8 1, i8* %p\n  ret void\n}\n"
    assert "xor" not in optwitness.reduce(source, typed)


def test_a_miscompile_is_reduced() -> None:
    small = optwitness.reduce(SOURCE, wrong)
    assert "sdiv" in small and "xor" not in small and "add" not in small
    assert optwitness.check(small, wrong).kind == "value"


def test_an_exception_is_a_crash_that_reduction_keeps() -> None:
    report = optwitness.check(SOURCE, raises)
    assert report.json["witness"]["signature"] == 'crash: KeyError in raises: raise KeyError("sdiv")'
    small = optwitness.reduce(SOURCE, raises)
    assert "sdiv" in small and "xor" not in small


def test_a_declined_candidate_is_no_fault() -> None:
    def needs_xor(module: str) -> str:
        if "xor" not in module:
            raise optwitness.Declined
        return wrong(module)

    assert "xor" in optwitness.reduce(SOURCE, needs_xor)


def test_an_interrupt_passes_through_and_spoils_no_later_request() -> None:
    def interrupted(module: str) -> str:
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        optwitness.reduce(SOURCE, interrupted)
    assert optwitness.check(SOURCE, SOURCE).verdict == "agree"


def test_an_optimizer_may_ask_too() -> None:
    def careful(module: str) -> str:
        return wrong(module) if optwitness.check(module, wrong).verdict == "agree" else module

    assert optwitness.check(SOURCE, careful).verdict == "agree"


def test_threads_and_forked_children_get_their_own_answers() -> None:
    expected = [optwitness.generate(seed) for seed in range(12)]
    assert len(set(expected)) == 12
    with multiprocessing.get_context("fork" if os.name == "posix" else "spawn").Pool(3) as children:
        assert children.map(optwitness.generate, range(12)) == expected
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(optwitness.generate, range(12))) == expected
