import re

import pytest

import optwitness


def drop_flags(module: str) -> str:
    return re.sub(r"\b(add|sub|mul|shl)( nuw| nsw)+ ", r"\1 ", module)


@pytest.mark.parametrize("seed", range(20))
def test_it_keeps_behaviour(seed: int) -> None:
    source = optwitness.generate(seed, aim="peepholes")
    report = optwitness.check(source, drop_flags)
    assert report.verdict != "counterexample", f"{report}\nreduced:\n{optwitness.reduce(source, drop_flags)}"
