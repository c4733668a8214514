"""Holds real messages, reports and files against `optwitness schema`."""

import functools
import json
import subprocess
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[2]
SOURCE = "define i8 @f(i8 %x) {\n  %c = add i8 2, 3\n  %y = sdiv i8 %x, %c\n  ret i8 %y\n}\n"
WRONG = SOURCE.replace("sdiv", "udiv")
POW = (ROOT / "examples/pow.ll").read_text()
OVERRUN = "define i8 @f() {\n  %p = alloca i8\n  store i16 0, ptr %p, align 1\n  ret i8 0\n}\n"


def run(*words: str | Path, stdin: str = "") -> str:
    finished = subprocess.run(["optwitness", *words], input=stdin, capture_output=True, text=True)
    assert finished.returncode != 2, finished.stderr
    return finished.stdout


@functools.cache
def schema(name: str) -> Draft202012Validator:
    document = json.loads(run("schema", name))
    Draft202012Validator.check_schema(document)
    return Draft202012Validator(document)


def test_requests_answers_and_replies() -> None:
    # Each line, with a word of the one line that it gets back.
    exchange: list[tuple[dict[str, Any], str]] = [
        ({"command": "version", "id": [1]}, '"protocol":1'),
        ({"command": "verify", "module": "define", "llvm": 14}, '"valid":false'),
        ({"command": "gen", "seed": 3, "aim": "loops", "without": "floats"}, "define"),
        ({"command": "opt", "module": SOURCE, "passes": "ipsccp"}, "%x, 5"),
        ({"command": "opt", "module": "define", "passes": "ipsccp"}, '"line":1'),
        ({"command": "run", "module": SOURCE, "entry": "f", "args": ["10"]}, "returned"),
        ({"command": "run", "module": OVERRUN, "entry": "f"}, "object_size"),
        ({"command": "check", "source": SOURCE, "target": WRONG, "time": "9s", "dot": True}, "digraph"),
        ({"command": "check", "source": SOURCE, "target": "define", "text": True}, "invalid-ir"),
        ({"command": "check", "source": OVERRUN, "target": OVERRUN.replace("i8 0", "i8 1")}, "remedy"),
        ({"command": "check", "source": SOURCE, "passes": "ipsccp", "each_pass": True}, "repeated"),
        ({"command": "check", "source": SOURCE, "ask": True, "disable_undef_input": True}, "optimize"),
        ({"failure": "no"}, "crash"),
        ({"command": "reduce", "source": SOURCE, "runs": 1, "id": 9}, "optimize"),
        ({"module": WRONG, "id": 9}, '"minimal":false'),
    ]
    replies = run("serve", stdin="".join(json.dumps(line) + "\n" for line, _ in exchange)).splitlines()
    for (line, word), reply in zip(exchange, replies, strict=True):
        schema("request" if "command" in line else "answer").validate(line)
        schema("reply").validate(json.loads(reply))
        assert word in reply


def test_what_is_wrong_is_refused() -> None:
    for request in [{"command": "check"}, {"command": "check", "source": "", "against": "cat"}, {"command": "dance"}]:
        assert not schema("request").is_valid(request)
    report = json.loads(run("check", "-", "--against", "sed s/sdiv/udiv/", "--json", stdin=SOURCE))
    schema("check").validate(report)
    del report["witness"]["input"]
    assert not schema("check").is_valid(report)
    assert not schema("reply").is_valid({"version": 1, "id": 1, "result": report})


def test_a_campaign_and_its_files(tmp_path: Path) -> None:
    fault = ["--passes=libcalls-shrinkwrap", "--inject", json.loads(run("faults", "--json"))[-1]["name"]]
    summary = json.loads(run("fuzz", *fault, "--stop-after=1", "--cases=9999", "-j1", "--json", "--out", tmp_path))
    schema("fuzz").validate(summary)
    folder = Path(summary["findings"][0]["path"])
    record = json.loads((folder / "finding.json").read_text())
    schema("finding").validate(record)
    schema("check").validate(record["report"])
    for flags in [[], ["--each-pass"]]:
        report = json.loads(run("check", folder / "before.ll", *fault, "--json", *flags))
        assert report["blame"]
        schema("check").validate(report)
    run("accept", tmp_path, "--known", tmp_path / "known.json")
    schema("known").validate(json.loads((tmp_path / "known.json").read_text()))
    schema("run").validate(json.loads(run("run", "-", "--entry=f", "--arg=1", "--json", stdin=POW)))


def test_files_of_earlier_releases() -> None:
    for name, pattern in [("finding", "finding.json"), ("known", "known*.json")]:
        files = list((ROOT / "tests/stored").rglob(pattern))
        assert files
        for file in files:
            schema(name).validate(json.loads(file.read_text()))
