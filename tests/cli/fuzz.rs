//! `optwitness fuzz`, and the commands that work on its findings.

use serde_json::Value;

use crate::support::{BINARY, Sandbox, project};

const FAULT: &str = "libcalls-shrinkwrap-pow-underflow";
const AIM: &str = "--passes=libcalls-shrinkwrap";

/// The reference optimizer as an external command.
pub fn external(flags: &str) -> String {
    format!("'{BINARY}' opt {flags}")
}

fn paths(summary: &Value) -> Vec<&str> {
    summary["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["path"].as_str().unwrap())
        .collect()
}

#[test]
fn a_clean_campaign_is_green_and_every_pass_fires() {
    let sandbox = Sandbox::new();
    let summary = sandbox.run(&["fuzz", "--cases", "300", "--json"]).exits(0).json();
    assert_eq!(summary["cases"], 300);
    assert!(summary["conclusive"].as_u64().unwrap() >= 270, "{summary}");
    let fired = summary["fired"].as_object().unwrap();
    assert!(
        fired.len() == 5 && fired.values().all(|cases| cases.as_u64().unwrap() >= 15),
        "{summary}"
    );
    assert!(!sandbox.path("findings").exists());
    sandbox.run(&["fuzz", "--cases=5", "--out=shards/1"]).exits(0);
    sandbox.run(&["merge", "shards", "--out=merged"]).exits(0).prints("0 findings read");
}

#[test]
fn a_finding_is_reduced_repeats_and_can_be_accepted() {
    let sandbox = Sandbox::new();
    let campaign = ["fuzz", AIM, "--inject", FAULT, "--cases", "400", "--json"];
    let summary = sandbox.run(&campaign).exits(1).json();
    assert!(
        summary["failing"].as_u64().unwrap() > paths(&summary).len() as u64,
        "repeats are grouped: {summary}"
    );
    let finding = summary["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["kind"] == "errno")
        .unwrap();
    let folder = finding["path"].as_str().unwrap();
    assert!(finding["instructions"].as_u64().unwrap() <= 10, "{finding}");
    assert!(sandbox.read(&format!("{folder}/report.md")).contains("@pow"));

    let [before, after] = ["before.ll", "after.ll"].map(|file| format!("{folder}/{file}"));
    sandbox.run(&["check", &before, &after]).exits(1);
    sandbox.run(&["check", &before, AIM, "--inject", FAULT]).exits(1);
    sandbox.run(&["replay", folder]).exits(1).prints("0 fixed, 1 still failing");
    sandbox.run(&["replay", folder, AIM]).exits(0).prints("1 fixed, 0 still failing");

    sandbox.run(&["accept", "findings", "--known", "known.json"]).exits(0);
    let again = sandbox.run(&[&campaign[..], &["--known", "known.json"]].concat()).exits(0).json();
    assert!(again["known"].as_u64().unwrap() >= 1);
    sandbox
        .run(&[
            "fuzz",
            AIM,
            "--inject",
            "libcalls-shrinkwrap-musttail",
            "--cases",
            "3000",
            "--stop-after",
            "1",
            "--known",
            "known.json",
        ])
        .exits(1);
}

#[test]
fn jobs_do_not_change_the_findings() {
    let sandbox = Sandbox::new();
    let run = |jobs| {
        let mut summary = sandbox
            .run(&[
                "fuzz",
                "--inject",
                "pgo-memop-opt-swapped-cases",
                "--seed",
                "7",
                "--cases",
                "300",
                "--jobs",
                jobs,
                "--json",
            ])
            .exits(1)
            .json();
        summary["seconds"].take();
        summary
    };
    assert_eq!(run("1"), run("3"));
}

#[test]
fn shards_share_the_cases_and_merge_without_duplicates() {
    let sandbox = Sandbox::new();
    let run = |shard: &str, out| {
        sandbox
            .run(&[
                "fuzz",
                "--passes=pgo-memop-opt",
                "--inject=pgo-memop-opt-stale-phis",
                "--cases=301",
                "--shard",
                shard,
                "--out",
                out,
                "--json",
            ])
            .exits(1)
            .json()
    };
    let (first, second, whole) =
        (run("1/2", "shards/a"), run("2/2", "shards/b"), run("1/1", "whole"));
    for count in ["cases", "failing", "conclusive"] {
        assert_eq!(
            first[count].as_u64().unwrap() + second[count].as_u64().unwrap(),
            whole[count].as_u64().unwrap(),
            "{count}"
        );
    }
    for _again in 0..2 {
        let merged = sandbox
            .run(&["merge", "shards", "--out", "merged", "--summary", "summary.md", "--json"])
            .exits(0)
            .json();
        assert_eq!(paths(&merged).len(), paths(&whole).len());
        assert!(merged["read"].as_u64().unwrap() > paths(&merged).len() as u64);
    }
    assert!(sandbox.read("summary.md").contains("### `invalid-ir: "));
    sandbox.run(&["replay", "merged"]).exits(1);
}

#[test]
fn a_panic_of_a_reference_pass_is_a_finding() {
    let sandbox = Sandbox::new();
    let args = [
        "fuzz",
        "--passes=pgo-memop-opt",
        "--inject=pgo-memop-opt-malformed-profile",
        "--cases=5000",
        "--stop-after=1",
    ];
    let outcome = sandbox.run(&args);
    outcome.exits(1).prints("crash: panic: an operand of a value profile is not a number");
    assert!(!outcome.stderr.contains("panicked"), "{}", outcome.stderr);
}

#[test]
fn cases_that_define_a_librarys_name_do_not_keep_others_apart() {
    let sandbox = Sandbox::new();
    let caller = "define i32 @f() {\n  %r = call i32 @abs(i32 -1)\n  ret i32 %r\n}\n";
    for number in 10..50 {
        let callee = match number {
            ..20 => "define internal i32 @abs(i32 %x) {\n  ret i32 %x\n}\n",
            _ => "declare i32 @abs(i32)\n",
        };
        sandbox.write(&format!("in/{number}.ll"), [callee, caller].concat());
    }
    sandbox.run(&["fuzz", "--from=in", "--cases=40", "--against=echo >> starts; cat"]).exits(0);
    // One start tries the command, and one serves the thirty that only declare the name.
    assert_eq!(sandbox.read("starts").len(), 12);
}

#[test]
fn an_external_optimizer_is_tested_in_batches_and_its_findings_repeat_alone() {
    let sandbox = Sandbox::new();
    let counting = format!("echo >> starts; {}", external("-passes=ipsccp"));
    let clean =
        sandbox.run(&["fuzz", "--against", &counting, "--cases", "248", "--json"]).exits(0).json();
    assert!(clean["conclusive"].as_u64().unwrap() >= 220 && clean["unconfirmed"] == 0, "{clean}");
    assert!(sandbox.read("starts").len() < 248 / 4);

    let faulty = external(&format!("{AIM} --inject {FAULT} {{in}} -o {{out}}"));
    let summary = sandbox
        .run(&["fuzz", AIM, "--against", &faulty, "--cases", "400", "--stop-after", "1", "--json"])
        .exits(1)
        .json();
    sandbox
        .run(&["check", &format!("{}/before.ll", paths(&summary)[0]), "--against", &faulty])
        .exits(1)
        .prints("@pow");
}

#[test]
fn mutants_of_the_users_modules_show_a_fault_that_the_modules_do_not() {
    let sandbox = Sandbox::new();
    let module = "define internal i32 @one() {\n  ret i32 1\n}\ndefine i32 @entry() {\n  %r = call i32 @one()\n  ret i32 %r\n}\n";
    sandbox
        .write("tests/deep/one.ll", module)
        .write("tests/broken.ll", "define")
        .write("tests/notes.txt", "no IR");
    let campaign = |cases| {
        sandbox.run(&[
            "fuzz",
            "--from=tests",
            "--passes=ipconstprop",
            "--inject=ipconstprop-weak-result",
            "--cases",
            cases,
        ])
    };
    campaign("1").exits(0).complains("left out 1 file");
    campaign("2000").exits(1).prints("weak]");
    sandbox.run(&["fuzz", "--from", "tests/broken.ll"]).exits(2).complains("no valid .ll file");
}

#[test]
fn missed_lists_only_what_is_left_to_do() {
    let sandbox = Sandbox::new();
    let file = project("tests/passes/libcalls-shrinkwrap/domain.ll");
    sandbox
        .run(&["missed", &file, "--against", "cat"])
        .exits(0)
        .prints("@use_sqrt: wrapped a call of sqrt\n      %");
    let listed = sandbox.run(&["missed", &file, "--against", "cat", "--json"]);
    listed.prints(r#""callee": "sqrt""#).prints("call double @sqrt(");
    sandbox
        .run(&["missed", &file, AIM, "--against", &external(AIM)])
        .exits(0)
        .prints("nothing more to do");
    sandbox
        .run(&["fuzz", AIM, "--against", "cat", "--missed", "--cases", "20"])
        .exits(0)
        .prints("libcalls-shrinkwrap: one-condition guards");
    let example = "findings/missed/libcalls-shrinkwrap-one-condition-guards.ll";
    assert!(ir::read(sandbox.read(example).as_bytes()).unwrap().instruction_count() <= 3);
    sandbox.run(&["missed", example, "--against", "cat"]).exits(0).prints("wrapped a call");
}

#[test]
fn a_fuzzers_artifact_opens_directly() {
    let sandbox = Sandbox::new();
    let fault = optimizer::Fault::named(FAULT).ok();
    let mut inputs = (0..2000).map(|seed| {
        harness::Case::bytes_from_seed(seed, Some(optimizer::Pass::LibcallsShrinkwrap))
    });
    let failing =
        inputs.find(|bytes| harness::properties::pipeline(bytes, fault).is_err()).unwrap();
    for name in [
        &format!("crash-{}", "0f".repeat(20)),
        "id:000000,sig:06,src:000001",
        &format!("ipsccp/address/crash-{}-minimized", "0f".repeat(20)),
        "clusterfuzz-testcase-minimized-libcalls-shrinkwrap-5712345678901248",
    ] {
        sandbox.write(name, &failing);
        sandbox.run(&["check", name]).exits(0);
        sandbox.run(&["check", name, "--inject", FAULT]).exits(1).prints("@pow");
        sandbox.run(&["reduce", name, "--inject", FAULT, "-o", "small.ll"]).exits(0);
        assert!(sandbox.read("small.ll").contains("@pow"));
    }
    sandbox.write("renamed", &failing).run(&["check", "renamed"]).exits(2);
    sandbox
        .run(&["check", "renamed", "--artifact=bytes", "--inject", FAULT])
        .exits(1)
        .prints("@pow");
}

#[test]
fn a_text_targets_artifact_is_not_taken_for_bytes() {
    let (sandbox, crash) = (Sandbox::new(), format!("crash-{}", "0f".repeat(20)));
    for name in [
        &format!("module/address/{crash}"),
        &format!("pipeline/verifier/{crash}-minimized"),
        &format!("reader/pipeline-run/{crash}"),
        "afl-reader/default/crashes/id:000000,sig:06",
        "clusterfuzz-testcase-minimized-module-5712345678901248",
    ] {
        sandbox.write(name, "@@@").run(&["check", name, AIM]).exits(2).complains("@@@");
    }
    let bitcode = "ipsccp/id_001.bc";
    sandbox.write(bitcode, b"BC\xC0\xDE").run(&["check", bitcode, AIM]).exits(2).complains(bitcode);
    sandbox.write(&crash, "define i8 @@@").run(&["check", &crash]).exits(2).complains("@@@");
    sandbox
        .write(&crash, "@@@")
        .run(&["opt", &crash, "-S", AIM])
        .exits(0)
        .complains("--artifact text");
    sandbox.run(&["opt", &crash, "-S", AIM, "--artifact=text"]).exits(2).complains("@@@");
}

#[test]
fn varied_text_finds_the_faults_of_a_reader() {
    for (pattern, kept) in
        [("^; call", "; call"), ("^if.then", "if.then"), ("frame-pointer", "frame-pointer")]
    {
        let sandbox = Sandbox::new();
        let reader = format!("awk '/{pattern}/ {{ exit 7 }} {{ print }}'");
        let fuzz =
            ["fuzz", "--against", &reader, "--cases=8", "--stop-after=1", "--jobs=1", "--json"];
        sandbox.run(&fuzz).exits(0);
        let outcome = sandbox.run(&[&fuzz[..], &["--vary-text"]].concat());
        let summary: serde_json::Value = serde_json::from_str(&outcome.exits(1).stdout).unwrap();
        let before = format!("{}/before.ll", summary["findings"][0]["path"].as_str().unwrap());
        for file in ["before.ll", "original.ll", "report.md"] {
            let text = sandbox.read(&before.replace("before.ll", file));
            let is_module = |line: &&str| !line.contains("awk");
            assert!(text.lines().filter(is_module).any(|line| line.contains(kept)), "{file}");
        }
        sandbox.run(&["check", &before, "--against", &reader]).exits(1).prints("crash");
    }
    Sandbox::new().run(&["fuzz", "--against=cat", "--vary-text", "--cases=60"]).exits(0);
}

#[test]
fn bad_usage_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox
        .write("file", "")
        .write("later.json", r#"{"version": 99, "known": []}"#)
        .write("broken.json", "{\n\"version\": 1,,");
    for (args, complaint) in [
        (&["--shard", "3/2"][..], "expected I/N"),
        (&["--time", "soon"], "such as 30s"),
        (&["--out", "file/below"], "cannot write in file/below"),
        (&["--known", "absent.json"], "cannot read absent.json"),
        (&["--known", "later.json"], "format version 99"),
        (&["--known", "broken.json"], "line 2 column"),
        (&["--against", "cat", "--inject", FAULT], "for the reference passes"),
    ] {
        sandbox.run(&[&["fuzz", "--cases", "1"], args].concat()).exits(2).complains(complaint);
    }
    sandbox.run(&["replay", "."]).exits(2).complains("no finding");
}

#[test]
fn one_wrong_value_does_not_stand_for_another() {
    let sandbox = Sandbox::new();
    let campaign = |operation: &str, more: &[&str]| {
        sandbox.write(
            "in.ll",
            format!(
                "define i8 @f(i8 %x, i8 %y) {{\n  %r = {operation} i8 %x, %y\n  ret i8 %r\n}}\n"
            ),
        );
        sandbox.run(&[&["fuzz", "--from=in.ll", "--cases=1"], more].concat())
    };
    let wrong = "--against=sed -e s/add/sub/ -e s/mul/xor/";
    campaign("add", &[wrong]).exits(1);
    sandbox.run(&["accept", "findings", "--known=known.json"]).exits(0);
    campaign("add", &[wrong, "--known=known.json"]).exits(0);
    campaign("mul", &[wrong, "--known=known.json"]).exits(1);

    campaign("add", &["--against=sed s/add/or/"]).exits(1);
    sandbox
        .run(&["merge", "findings", "--out=merged"])
        .exits(0)
        .prints("3 findings read, 3 distinct");
}
