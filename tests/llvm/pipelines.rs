//! `lit`, blame, `--each-pass` and bitcode, against each sort of release.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Only an internal function has the fault, and `@entry` never gives it the exponent that shows it.
const HIDDEN: &str = "define internal void @f(double noundef %y) noinline {
  %sum = fadd double 1.0, 1.0
  %unused = call double @pow(double %sum, double %y)
  ret void
}
define void @entry() {
  call void @f(double 1.0)
  ret void
}
declare double @pow(double, double)
";

fn blamed(report: &Value) -> Vec<[&str; 2]> {
    let all = report["blame"].as_array().unwrap_or_else(|| panic!("no blame in {report}")).iter();
    all.map(|blame| ["pass", "function"].map(|key| blame[key].as_str().unwrap())).collect()
}

#[test]
#[ignore = "needs LLVM 11, 13, 16 and 22"]
fn each_release_gives_its_steps() {
    let sandbox = Sandbox::new();
    // A comment makes the module large enough to be dumped by numbers.
    sandbox
        .write("hidden.ll", format!("{HIDDEN};{}\n", "-".repeat(20_000)))
        .write("visible.ll", HIDDEN.replace("internal", ""));
    let mut commands = vec!["opt-11 -S -instsimplify -libcalls-shrinkwrap -globaldce".to_owned()];
    commands.extend([11, 13, 16, 22].map(|release| {
        format!("opt-{release} -passes=function(instsimplify,libcalls-shrinkwrap),globaldce")
    }));
    for against in &commands {
        let report =
            sandbox.run(&["check", "visible.ll", "--against", against, "--json"]).exits(1).json();
        assert_eq!(blamed(&report), [["libcalls-shrinkwrap", "f"]], "{against}");
        assert_eq!(report["blame"][0]["commands"].as_array().unwrap().len(), 2, "{against}");
        sandbox.run(&["check", "hidden.ll", "--against", against]).exits(0);
        let report = sandbox
            .run(&["check", "hidden.ll", "--against", against, "--each-pass", "--json"])
            .exits(1)
            .json();
        assert_eq!(blamed(&report), [["libcalls-shrinkwrap", "f"]], "{against}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_crash_is_blamed_on_the_pass_that_was_running() {
    let sandbox = Sandbox::new();
    let crashing = "; a crash\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";
    let wrapper = "#!/bin/bash\nm=$(cat)\n[[ $m == *crash* ]] || set -- \"${@/,trigger-crash-function}\"\nexec opt-22 \"$@\" <<< \"$m\"\n";
    sandbox.write("in.ll", crashing).write("opt-22-", wrapper);
    assert!(
        Command::new("chmod").arg("+x").arg(sandbox.path("opt-22-")).status().unwrap().success()
    );
    let report = sandbox
        .run(&[
            "check",
            "in.ll",
            "--against",
            "./opt-22- -S -passes=instsimplify,trigger-crash-function",
            "--json",
        ])
        .exits(1)
        .json();
    assert_eq!(
        (blamed(&report)[0][0], &report["blame"][0]["step"]),
        ("trigger-crash-function", &json!(2))
    );
}

#[test]
#[ignore = "needs LLVM 11, 19 and 22"]
fn a_source_that_opt_refuses_is_bad_usage_and_bitcode_is_not() {
    let sandbox = Sandbox::new();
    let bogus = "define void @f() \"frame-pointer\"=\"bogus\" {\n  ret void\n}\n!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    let visible = HIDDEN.replace("internal", "").replace("double %sum", "double 2.0");
    sandbox.write("bogus.ll", bogus).write("in.ll", visible);
    for opt in ["opt-11", "opt-19", "opt-22"] {
        let against = format!("{opt} -S -passes=libcalls-shrinkwrap");
        sandbox.run(&["check", "bogus.ll", "--against", &against]).exits(2);
        assert!(
            sandbox
                .inside(Command::new(opt), &["in.ll", "-o", "in.bc"])
                .status()
                .unwrap()
                .success()
        );
        sandbox.run(&["check", "in.bc", "--against", &against]).exits(1).prints("errno");
        sandbox.run(&["check", "in.ll", "in.bc"]).exits(0);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn lit_runs_only_opt_and_accounts_for_every_command() {
    let sandbox = Sandbox::new();
    let module = HIDDEN.replace("internal", "");
    let runs = "; RUN: opt < %s -passes=instsimplify -info-output-file=%S/kept -time-passes -o %t.bc\n\
        ; RUN: opt -S -passes=dce %t.bc | opt -S \\\n; RUN:   -passes=libcalls-shrinkwrap | FileCheck %s\n\
        ; RUN: touch %S/touched && opt -passes='print<domtree>' -disable-output %s\n\
        ; RUN: not opt %s\n; RUN: opt -passes=asan %s\n; RUN: opt -mtriple=csky -passes=dce %s\n\
        ; RUN: opt -passes=absent %s\n; RUN: sed 1d %s | opt -passes=dce\n; RUN: opt %loadPolly %s\n";
    sandbox
        .write("t/a.ll", format!("{runs}{module}").replace('\n', "\r\n"))
        .write("t/kept", "mine");
    sandbox.write("t/b.ll", format!("; REQUIRES: absent\n; RUN: opt -passes=dce %s\n{module}"));
    sandbox
        .write("t/c.ll", "; RUN: opt '\n")
        .write("t/d.ll", [0xFF, 0, 1])
        .write("t/Inputs/e.ll", runs);
    let lit = ["lit", "t", "--opt=opt-22", "--junit=out.xml", "--json"];
    let report = sandbox.run(&lit).exits(1).json();
    let tests = report["tests"].as_array().unwrap().iter();
    let seen: Vec<_> = tests
        .map(|test| test["reason"]["kind"].as_str().or(test["verdict"].as_str()).unwrap())
        .collect();
    let expected = [
        "agree",
        "agree",
        "counterexample",
        "analysis only",
        "not opt",
        "a pass is meant to change behaviour",
        "this opt lacks the target",
        "this opt does not accept the command",
        "its input comes from another command",
        "unknown substitution",
        "REQUIRES",
        "a quote is not closed",
        "no opt command",
    ];
    assert_eq!(seen, expected);
    assert_eq!(
        (sandbox.read("t/kept").as_str(), sandbox.path("t/touched").exists()),
        ("mine", false)
    );
    assert_eq!(sandbox.read("out.xml").matches("<failure").count(), 1);

    sandbox
        .run(&["lit", "t", "--opt=opt-22", "--known=known.json", "--accept"])
        .exits(0)
        .prints("known 1");
    sandbox
        .run(&["lit", sandbox.path("t").to_str().unwrap(), "--opt=opt-22", "--known=known.json"])
        .exits(0);
    sandbox.write("t/a.ll", format!("{runs}{}", module.replace("@f", "@g")));
    sandbox.run(&["lit", "t", "--opt=opt-22", "--known=known.json"]).exits(1);
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_husk_of_an_inlined_function_is_no_fault() {
    for linkage in ["internal", "linkonce_odr"] {
        let module = format!(
            "define {linkage} i32 @next(i32 %x) {{\n  %r = add i32 %x, 1\n  ret i32 %r\n}}\n\
             define i32 @f(i32 %x) {{\n  %r = call i32 @next(i32 %x)\n  ret i32 %r\n}}\n"
        );
        let args = ["check", "-", "--against=opt-22 -S -passes=inline", "--each-pass"];
        Sandbox::new().pipe(&args, module).exits(0);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn lit_hides_no_crash_and_no_command_and_forbids_reordering() {
    let sum = "define float @sum(ptr %p) {\nentry:\n  br label %loop\nloop:\n  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n\
        %s = phi float [ 0.0, %entry ], [ %t, %loop ]\n  %at = getelementptr float, ptr %p, i64 %i\n  %x = load float, ptr %at\n\
        %t = fadd float %s, %x\n  %next = add i64 %i, 1\n  %more = icmp ult i64 %next, 8\n  br i1 %more, label %loop, label %done\n\
        done:\n  ret float %t\n}\n";
    let runs = "; RUN: opt -passes=loop-vectorize -force-vector-width=4 %s\n; RUN: echo don't\n\
        ; RUN: (opt -passes=trigger-crash-function -info-output-file %t %s) | cat\n; RUN: A=1 opt -passes=dce %s\n\
        ; RUN: opt -passes=dce,dot-cfg %s\n; RUN: opt -passes=dce -attributor-view-dep-graph %s\n";
    let sandbox = Sandbox::new();
    let report = sandbox
        .write("a.ll", [runs, sum].concat())
        .run(&["lit", "a.ll", "--opt=opt-22", "--json"])
        .exits(1)
        .json();
    let tests = report["tests"].as_array().unwrap();
    let verdicts: Vec<_> = tests.iter().map(|test| test["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["agree", "skipped", "counterexample", "skipped", "skipped", "agree"]);
    assert_eq!(tests[5]["command"], "opt-22 -S -passes=dce");
    sandbox
        .run(&["check", "a.ll", "--against=opt-22 -passes=dce", "--each-pass", "--entry=absent"])
        .exits(2);
}
