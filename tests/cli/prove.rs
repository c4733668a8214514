//! `--prove`, and the prover on its own.

use std::path::Path;
use std::time::Duration;

use harness::prove::{Session, Solver};
use harness::{Case, Optimizer, properties};
use optimizer::Pipeline;
use serde_json::{Value, json};

use crate::support::{Sandbox, header, project};

const RIGHT: &str = "define i8 @src(i8 %x) {\n %r = mul i8 %x, 4\n ret i8 %r\n}\n\
    define i8 @tgt(i8 %x) {\n %r = shl i8 %x, 2\n ret i8 %r\n}\n";

/// Wrong for one `%x`, which no comparison leads to.
const NEEDLE: &str = "define i64 @src(i64 noundef %x) {\n ret i64 0\n}\n\
    define i64 @tgt(i64 noundef %x) {\n %s = lshr i64 %x, 7\n %a = xor i64 %x, %s\n\
    %b = add i64 %a, 81985529216486895\n %n = call i64 @llvm.ctpop.i64(i64 %b)\n %r = lshr i64 %n, 6\n ret i64 %r\n}\n";

fn z3() -> Solver {
    Solver::find(Some("z3".as_ref()), None).unwrap()
}

/// No test comes first here, so a wrong pair must be stopped by the prover itself.
fn ends_as_named(file: &str, only: &str, options: &mut oracle::Options) {
    let source = ir::read(&std::fs::read(project(file)).unwrap()).unwrap();
    ir::verify(&source).unwrap();
    let (target, names) = oracle::split_pair(&source).unwrap();
    options.entries = names;
    let mut solver = z3();
    let mut session = Session::new([&source, &target], options, &mut solver);
    let entries = Vec::from_iter(session.entries().into_iter().filter(|it| it.1.contains(only)));
    assert!(!entries.is_empty());
    let mut surprises = Vec::new();
    for (entry, name) in entries {
        let result = session.prove(entry, false, Duration::from_secs(120));
        let ending = result.as_ref().map_or_else(|obstacle| obstacle.name(), |()| "proved");
        let expected = name.split('.').nth(1).unwrap();
        if ending != expected && !matches!((expected, ending), ("wrong", "refuted" | "unconfirmed"))
        {
            surprises.push(format!("@{name}: {result:?}"));
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[test]
#[ignore = "needs z3"]
fn each_pair_ends_as_its_name_says() {
    for file in ["numbers", "memory", "provenance", "state"] {
        ends_as_named(&format!("tests/prove/{file}.ll"), "", &mut oracle::Options::default());
    }
}

#[test]
#[ignore = "needs z3"]
fn a_call_leaves_undef_in_memory_even_if_inputs_hold_none() {
    let mut options = oracle::Options::default();
    (options.undef_input, options.poison_input) = (false, false);
    ends_as_named("tests/prove/memory.ll", "uninitialized", &mut options);
}

/// The `functions` of the report on two modules.
fn functions(source: &str, target: &str, more: &[&str]) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", source).write("b.ll", target);
    let args = [&["check", "a.ll", "b.ll", "--prove", "--json"], more].concat();
    sandbox.run(&args).json()["functions"].take()
}

#[test]
#[ignore = "needs z3"]
fn a_right_pair_is_proved_and_its_queries_are_written() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.pipe(&["check", "-", "--prove", "--dump-smt", "queries"], RIGHT);
    outcome.exits(0).prints("agree: proved").prints("proved: @src");
    let query = std::fs::read_dir(sandbox.path("queries")).unwrap().next().unwrap().unwrap();
    assert!(std::fs::read_to_string(query.path()).unwrap().contains("(check-sat)"));
    let tested = sandbox.pipe(&["check", "-", "--json"], RIGHT).json();
    assert_eq!(tested["functions"][0]["proved"], false);
}

#[test]
#[ignore = "needs z3"]
fn a_model_becomes_an_input_that_replays_without_a_solver() {
    let sandbox = Sandbox::new();
    sandbox.write("pair.ll", NEEDLE).run(&["check", "pair.ll"]).exits(0);
    let outcome = sandbox.run(&["check", "pair.ll", "--prove", "--json"]);
    assert_eq!(outcome.exits(1).json()["functions"][0]["found_by_solver"], true);
    sandbox.write("report.json", &outcome.stdout);
    sandbox.run(&["check", "pair.ll", "--replay", "report.json"]).exits(1);
}

#[test]
#[ignore = "needs z3"]
fn a_model_does_not_change_a_constant() {
    let module = |result| {
        format!(
            "@k = constant i8 5\ndefine i8 @f(ptr noundef %p) {{\n %is = icmp eq ptr %p, @k\n\
             %v = load i8, ptr %p\n %r = select i1 %is, i8 {result}, i8 0\n ret i8 %r\n}}\n"
        )
    };
    assert_eq!(functions(&module("%v"), &module("5"), &[])[0]["verdict"], "agree");
}

#[test]
#[ignore = "needs z3"]
fn a_caller_is_not_proved_without_the_weak_function_that_it_calls() {
    let caller = "define i64 @f(i64 noundef %x) {\n %r = call i64 @g(i64 %x)\n ret i64 %r\n}\n";
    let (source, target) = NEEDLE.split_at(NEEDLE.find("define i64 @tgt").unwrap());
    let [source, target] =
        [source.replace("i64 @src", "weak i64 @g"), target.replace("i64 @tgt", "weak i64 @g")];
    let report = functions(&(source + caller), &(target + caller), &["--entry", "f"]);
    assert_eq!(report[0]["not_proved"]["kind"], "other-function", "{report}");
}

#[test]
#[ignore = "needs z3"]
fn a_function_that_no_entry_leads_to_is_not_proved() {
    let module = |result| {
        format!(
            "define internal i8 @dead() {{\n ret i8 {result}\n}}\ndefine void @f() {{\n ret void\n}}\n"
        )
    };
    let report = functions(&module(1), &module(2), &[]);
    assert_eq!(
        (&report[0]["verdict"], &report[0]["proved"]),
        (&json!("inconclusive"), &json!(false))
    );
}

#[test]
#[ignore = "needs z3"]
fn what_the_linker_sees_must_stay_the_same() {
    // No test tells `@rare` from `@zero`.
    let functions = NEEDLE.replace("@src", "@zero").replace("@tgt", "@rare");
    let source = functions
        + "@alias = alias i64 (i64), ptr @zero\n@packed = global i8 0, section \"s\", align 1\n\
           @loose = global i16 0, align 2\n@table = constant ptr @inner\n@inner = internal constant i8 1\n\
           @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]\n\
           define void @start() {\n ret void\n}\n\
           define i8 @f(i8 %x) {\n %r = mul i8 %x, 4\n ret i8 %r\n}\n";
    let check = |from: &str, to: &str| {
        // An alias that testing lists as an entry is never proved, which would hide the other reasons.
        let source = source.replace("@alias", if from == "ptr @zero" { "@alias" } else { ";" });
        assert!(source.contains(from));
        let target = source.replace(from, to).replace("mul i8 %x, 4", "shl i8 %x, 2");
        let sandbox = Sandbox::new();
        sandbox.write("a.ll", &source).write("b.ll", target);
        sandbox.run(&["check", "a.ll", "b.ll", "--prove"])
    };
    check("align 2", "align 8").prints("agree: proved");
    for (from, to, name) in [
        ("ptr @zero", "ptr @rare", "alias"),
        ("@llvm.global_ctors =", ";", "llvm.global_ctors"),
        ("i32 7", "i32 8", "llvm.global_ctors"),
        ("align 1", "align 8", "packed"),
        ("define i8 @f", "define weak i8 @f", "f"),
        ("define void @start", "define hidden void @start", "start"),
        ("@loose = global", "@loose = weak global", "loose"),
    ] {
        let outcome = check(from, to);
        outcome.prints(&format!("not proved: @{name}: not encoded"));
        assert!(!outcome.stdout.contains("agree: proved"), "{to}");
    }
}

#[test]
#[ignore = "needs z3"]
fn serve_proves_on_request() {
    let request = json!({ "id": 1, "command": "check", "source": RIGHT, "prove": true });
    let reply = Sandbox::new().pipe(&["serve"], format!("{request}\n")).json();
    assert_eq!(reply["result"]["functions"][0]["proved"], true, "{reply}");
}

#[test]
fn without_a_solver_it_says_what_to_install() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.write("pair.ll", RIGHT).command(&["check", "pair.ll", "--prove"]);
    let outcome =
        crate::support::Outcome::from(command.env("PATH", sandbox.path("")).output().unwrap());
    outcome.exits(2).complains("pip install z3-solver");
    sandbox
        .run(&["check", "pair.ll", "--prove", "--solver", "./none"])
        .exits(2)
        .complains("./none");
}

#[test]
#[cfg(unix)]
fn a_solver_that_fails_or_lies_leaves_the_tested_verdict() {
    use std::os::unix::fs::PermissionsExt;
    let zeros = "echo sat; for n in $(grep -o 'declare-fun probe[0-9]*' | cut -c18- | sort -n); do echo \"(probe$n #b0)\"; done";
    for (script, time, kind, message) in [
        ("echo unknown", "60s", "solver", "`unknown`"),
        ("echo '(error \"no\")'; echo unsat", "60s", "solver", "error"),
        ("echo sat", "60s", "solver", "answered"),
        ("echo unsat; exit 3", "60s", "solver", "no answer"),
        ("echo unsat; exit 1", "60s", "solver", "no answer"),
        ("echo unsat; echo sat", "60s", "solver", "answered"),
        ("exit 7", "60s", "solver", "no answer"),
        ("sleep 600", "100ms", "solver", "out of time"),
        (zeros, "60s", "twins-disagree", "one of them is wrong"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("solver", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(sandbox.path("solver"), PermissionsExt::from_mode(0o755)).unwrap();
        let args =
            ["check", "-", "--json", "--prove", "--solver", "./solver", "--solver-time", time];
        let function = sandbox.pipe(&args, RIGHT).exits(0).json()["functions"][0].take();
        assert_eq!(
            (&function["proved"], &function["not_proved"]["kind"]),
            (&json!(false), &json!(kind)),
            "{script}"
        );
        assert!(
            function["not_proved"]["message"].as_str().unwrap().contains(message),
            "{function}"
        );
    }
}

/// `TWIN_SEEDS=1000..2000` asks for other seeds than the first few.
fn twins_agree(property: fn(&[u8], &mut Solver) -> Result<bool, properties::Violation>) {
    let seeds = std::env::var("TWIN_SEEDS").unwrap_or_else(|_| "0..24".into());
    let (first, end) = seeds.split_once("..").expect("TWIN_SEEDS is a range");
    let (mut solver, mut compared, mut violations) = (z3(), 0, Vec::new());
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    for seed in seeds.clone() {
        match property(&Case::bytes_from_seed(seed, None), &mut solver) {
            Ok(counts) => compared += usize::from(counts),
            Err(violation) => {
                println!("; seed {seed}\n{violation}");
                violations.push(seed);
            }
        }
    }
    println!("{compared} of the seeds {seeds:?} came to a comparison");
    assert!(violations.is_empty(), "the twins disagree on {violations:?}");
    assert!(compared * 8 >= seeds.count());
}

#[test]
#[ignore = "needs z3"]
fn twins_agree_on_values() {
    twins_agree(properties::twin_values);
}

#[test]
#[ignore = "needs z3"]
fn twins_agree_on_proofs() {
    twins_agree(properties::twin_proofs);
}

/// An optimizer that is wrong on one value of the first `i64` that a function returns.
#[cfg(unix)]
const PLANTS_A_NEEDLE: &str = r"sed -E '0,/^  ret i64 (%.*)/s//  %n.s = lshr i64 \1, 7\n  %n.x = xor i64 \1, %n.s\n  %n.a = add i64 %n.x, 81985529216486895\n  %n.c = call i64 @llvm.ctpop.i64(i64 %n.a)\n  %n.b = lshr i64 %n.c, 6\n  %n.r = xor i64 \1, %n.b\n  ret i64 %n.r/'";

#[test]
#[cfg(unix)]
#[ignore = "needs z3"]
fn a_campaign_stores_what_only_the_solver_finds() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "from/a.ll",
        "define i64 @f(i64 noundef %x) {\n %r = xor i64 %x, 5\n ret i64 %r\n}\n",
    );
    let args = [
        "fuzz",
        "--from",
        "from",
        "--against",
        PLANTS_A_NEEDLE,
        "--batch",
        "1",
        "--jobs",
        "1",
        "--json",
    ];
    let args =
        [&args[..], &["--prove", "--cases", "2000", "--stop-after", "1", "--no-reduce"]].concat();
    let summary = sandbox.run(&args).exits(1).json();
    assert!(summary["proofs"]["refuted"].as_u64() >= Some(1), "{summary}");
    let folder = summary["findings"][0]["path"].as_str().unwrap();
    assert!(sandbox.read(&format!("{folder}/report.md")).contains("--prove"));
    let check = ["check", &format!("{folder}/before.ll"), "--against", PLANTS_A_NEEDLE, "--prove"];
    sandbox.run(&check).exits(1).prints("found by the solver");
}

const FOLDS: &str = "; RUN: opt -S -passes=ipsccp %s\n\
    define internal i8 @seven() {\n ret i8 7\n}\n\
    define i8 @f(i8 %x) {\n %k = call i8 @seven()\n %r = add i8 %x, %k\n ret i8 %r\n}\n";

#[test]
#[ignore = "needs z3"]
fn each_pass_says_what_is_proved_at_every_step() {
    let proved = |more: &[&str]| {
        let args = [&["check", "-", "--passes", "ipsccp", "--each-pass", "--json"], more].concat();
        let functions = Sandbox::new().pipe(&args, FOLDS).exits(0).json()["functions"].take();
        functions.as_array().unwrap().iter().find(|it| it["name"] == "f").unwrap()["proved"].clone()
    };
    assert_eq!([proved(&["--prove"]), proved(&[])], [true, false]);
}

#[test]
#[ignore = "needs z3 and LLVM 22"]
fn lit_counts_proofs() {
    let sandbox = Sandbox::new();
    let outcome =
        sandbox.write("a.ll", FOLDS).run(&["lit", "a.ll", "--opt", "opt-22", "--prove", "--json"]);
    let report = outcome.exits(0).json();
    assert_eq!(report["tests"][0]["functions"][0]["proved"], true, "{report}");
    assert_eq!(report["counts"]["proofs"]["proved"], 1);
}

#[test]
#[ignore = "needs z3"]
fn an_unchanged_function_that_is_always_undefined_is_said_to_be() {
    let module = "define void @f() {\n ret void\n}\ndefine void @g() {\n unreachable\n}\n";
    let report = functions(module, module, &[]);
    assert_eq!(report[0]["proved"], true, "{report}");
    assert_eq!(report[1]["not_proved"]["kind"], "source-undefined", "{report}");
}

/// Each planted fault is tried on the file test that catches it, with no testing in front of the prover.
#[test]
#[ignore = "needs z3"]
fn no_planted_fault_is_proved() {
    let is_test = |path: &Path| path.extension().is_some_and(|extension| extension == "ll");
    let (mut solver, mut encoded) = (z3(), 0);
    for path in harness::files::find(project("tests/passes").as_ref(), is_test).unwrap() {
        let source = harness::files::read_module(&path).unwrap().1;
        for fault in header(&path, "CATCHES").iter().flat_map(|names| names.split(", ")) {
            let run = header(&path, "RUN").unwrap();
            let mut words = run.split(' ').map(str::to_owned);
            let passes = words.next().unwrap().replace("-passes=", "");
            let pipeline = Pipeline::parse(&passes, &Vec::from_iter(words), Some(fault)).unwrap();
            // A crash or invalid IR leaves nothing to prove.
            let Ok(made) = Optimizer::Reference(pipeline).optimize(&source, None).unwrap() else {
                continue;
            };
            let options = oracle::Options::default();
            let mut session = Session::new([&source, &made.module], &options, &mut solver);
            let mut entries = session.entries().into_iter();
            let obstacle =
                entries.find_map(|it| session.prove(it.0, true, Duration::from_secs(2)).err());
            let obstacle =
                obstacle.unwrap_or_else(|| panic!("{fault} is proved on {}", path.display()));
            encoded += usize::from(matches!(obstacle.name(), "refuted" | "unconfirmed"));
        }
    }
    assert!(encoded >= 20, "the solver saw only {encoded} of the faults");
}
