//! Blame and `--each-pass`, on the reference passes and on saved logs.

use serde_json::json;

use crate::support::Sandbox;

const POW: &str = "define void @f(double noundef %y) {
  %known = add i32 1, 2
  %unused = call double @pow(double 2.0, double %y)
  ret void
}
declare double @pow(double, double)
";

#[test]
fn a_counterexample_names_its_pass_and_its_commands_repeat_it() {
    let sandbox = Sandbox::new();
    sandbox.write("-a b.ll", POW);
    let args = [
        "check",
        "./-a b.ll",
        "--passes=ipconstprop,ipsccp,libcalls-shrinkwrap",
        "--inject=libcalls-shrinkwrap-pow-underflow",
    ];
    sandbox
        .run(&args)
        .exits(1)
        .prints("blame, step 2: libcalls-shrinkwrap on @f")
        .prints("+++ after libcalls-shrinkwrap");
    let blame = &sandbox.run(&[&args[..], &["--json"]].concat()).json()["blame"][0];
    assert_eq!((&blame["pass"], &blame["function"]), (&json!("libcalls-shrinkwrap"), &json!("f")));
    let [save, alone] =
        [0, 1].map(|index| shlex::split(blame["commands"][index].as_str().unwrap()).unwrap());
    let [save, alone] = [&save[1..save.len() - 2], &alone[1..]]
        .map(|words| words.iter().map(String::as_str).collect::<Vec<_>>());
    let before = sandbox.run(&save).exits(0).stdout.clone();
    assert!(!before.contains("%known") && !before.contains("fcmp"), "{before}");
    assert_eq!(alone[2], "--passes=libcalls-shrinkwrap");
    sandbox.write(alone[1], before).run(&alone).exits(1).prints("errno");
}

fn module(divide: &str, argument: &str) -> String {
    format!(
        "; ModuleID = 'm'\ndefine internal i32 @quarter(i32 %x) {{\n  %r = {divide}\n  ret i32 %r\n}}\n\
         define i32 @entry() {{\n  %r = call i32 @quarter(i32 {argument})\n  ret i32 %r\n}}\n"
    )
}

fn log(banner: &str, divide: &str) -> String {
    let start = module("sdiv i32 %x, 4", "8");
    format!(
        "warning: noise\n*** IR Dump At Start ***\n{start}*** IR Dump After {banner} ***\n{}",
        module(divide, "8")
    )
}

#[test]
fn a_function_pass_must_be_right_for_any_caller() {
    let sandbox = Sandbox::new();
    let text = log("InstCombinePass on quarter", "ashr i32 %x, 2");
    let utf16: Vec<u8> = format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [text.into_bytes(), utf16] {
        let report = sandbox
            .write("log", bytes)
            .run(&["check", "log", "--each-pass", "--json"])
            .exits(1)
            .json();
        assert_eq!(
            (&report["blame"][0]["pass"], &report["blame"][0]["function"]),
            (&json!("instcombine"), &json!("quarter"))
        );
    }
    sandbox.run(&["check", "log", "--before-step=1"]).exits(0).prints("sdiv");
    sandbox.run(&["check", "log", "--before-step=2"]).exits(2).complains("no step 2");
}

#[test]
fn an_interprocedural_pass_may_rely_on_the_callers_and_on_nothing_more() {
    let sandbox = Sandbox::new();
    sandbox
        .write("log", log("IPSCCPPass on [module]", "ashr i32 %x, 2"))
        .run(&["check", "log", "--each-pass"])
        .exits(0);
    sandbox
        .write("log", log("IPSCCPPass on [module]", "ashr i32 %x, 1"))
        .run(&["check", "log", "--each-pass"])
        .exits(1)
        .prints("ipsccp on @quarter");
}

#[test]
fn a_pass_that_a_log_hides_may_have_relied_on_the_callers() {
    let text = log("InstCombinePass on quarter", "ashr i32 %x, 2");
    let hidden = "*** IR Dump After IPSCCPPass on [module] filtered out ***\n*** IR Dump After";
    for text in [
        text.replace("*** IR Dump After", hidden),
        text.replace("At Start", "After InstCombinePass on entry"),
    ] {
        Sandbox::new().write("log", text).run(&["check", "log", "--each-pass"]).exits(0);
    }
}

#[test]
fn what_a_log_does_not_show_is_never_agreed() {
    let sandbox = Sandbox::new();
    let right = log("InstCombinePass on quarter", "sdiv i32 %x, 4\n  %dead = add i32 %x, 1");
    let check = |text: &str| sandbox.write("log", text).run(&["check", "log", "--each-pass"]);
    check(&right).exits(0);
    check(&format!("{right}*** IR Pass LoopDeletionPass invalidated ***\n"))
        .exits(3)
        .prints("not every step");
    check(&right[..right.len() - 20]).exits(3).prints("cannot be read");
    check(&format!(
        "{right}*** IR Dump After GVNPass on quarter ***\n; ModuleID = 'm'\ndefine i32 @cut("
    ))
    .exits(3)
    .prints("not every step");
    check(&format!("{right}*** IR Dump After Sink on quarter ***\n# Machine code for function quarter\n%bb.0:\n"))
        .exits(0);
    check(&right.replace("At Start", "After SROAPass on quarter"))
        .exits(0)
        .prints("1 inconclusive")
        .prints("-print-before-all");
    check(&log("AddressSanitizerPass on [module]", "ashr i32 %x, 1"))
        .exits(3)
        .prints("meant to change");
    check(&right.replace("***\n; ModuleID = 'm'", "***")).exits(2).complains("-print-module-scope");
    check(POW).exits(2).complains("no log");
}

#[test]
fn a_second_file_that_is_no_ir_is_bad_usage() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", POW);
    for text in ["#include <stdio.h>\nint main() {}\n", "Dear reader,\n", ""] {
        sandbox.write("b", text).run(&["check", "a.ll", "b"]).exits(2);
    }
    sandbox
        .write("b", "define i32 @f() { ret i8 0 }")
        .run(&["check", "a.ll", "b"])
        .exits(1)
        .prints("invalid-ir");
}

#[test]
fn bitcode_without_a_tool_says_what_to_install() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .write("a.bc", b"BC\xC0\xDE....")
        .command(&["run", "a.bc"])
        .env("PATH", "")
        .output()
        .unwrap();
    crate::support::Outcome::from(output).exits(2).complains("apt install llvm");
}

#[test]
fn printed_commands_work_for_any_name() {
    let sandbox = Sandbox::new();
    for name in [r#""caf\C3\A9""#, r#""-x""#, r#""a\5Cb 'c""#, r#""@y""#, "0"] {
        let source =
            format!("define i32 @{name}(i32 %x) {{\n  %r = sdiv i32 %x, 2\n  ret i32 %r\n}}\n");
        sandbox.write("a.ll", &source).write("b.ll", source.replace("sdiv", "udiv"));
        let report = sandbox.run(&["check", "a.ll", "b.ll", "--json"]).exits(1).json();
        let words = shlex::split(report["witness"]["commands"][0].as_str().unwrap()).unwrap();
        sandbox
            .run(&words[1..].iter().map(String::as_str).collect::<Vec<_>>())
            .exits(0)
            .prints("returned i32");
        let entry = format!("--entry=@{}", report["functions"][0]["name"].as_str().unwrap());
        sandbox.run(&["check", "a.ll", "b.ll", &entry]).exits(1);
    }
}

#[cfg(unix)]
#[test]
fn an_optimizer_that_outlasts_the_checks_time_has_not_hung() {
    let sandbox = Sandbox::new();
    let slow = r#"m=$(cat); case $m in *pow*) sleep 600;; esac; echo "$m""#;
    sandbox
        .write("a.ll", POW)
        .run(&["check", "a.ll", "--against", slow, "--time=1s", "--timeout=1h"])
        .exits(3)
        .complains("time ran out");
}
