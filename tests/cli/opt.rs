//! `optwitness opt`, and the habits that all commands share.

use crate::support::Sandbox;

const MODULE: &str = "define internal i32 @twice(i32 %k) {
  %r = add i32 %k, %k
  ret i32 %r
}

define i32 @entry() {
  %r = call i32 @twice(i32 21)
  ret i32 %r
}
";

#[test]
fn takes_the_spellings_of_llvms_opt() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", MODULE);
    let expected = sandbox.run(&["opt", "in.ll", "--passes", "ipsccp"]);
    expected.exits(0).prints("ret i32 42");
    for args in [
        &["opt", "-S", "-passes=ipsccp"][..],
        &["opt", "-", "-S", "-passes", "ipsccp", "-o", "-"],
        &["opt", "-ipsccp", "-S"],
        &["opt", "--ipsccp"],
        &[
            "opt",
            "-passes=module(ipsccp<func-spec>),verify",
            "-funcspec-max-iters",
            "2",
            "--force-specialization=false",
        ],
    ] {
        assert_eq!(sandbox.pipe(args, MODULE).exits(0).stdout, expected.stdout, "{args:?}");
    }
}

#[test]
fn legacy_passes_run_in_their_order() {
    let sandbox = Sandbox::new();
    sandbox
        .pipe(&["opt", "-ipconstprop", "-ipsccp", "-stats"], MODULE)
        .exits(0)
        .complains("1 ipconstprop - parameters replaced");
    assert!(
        !sandbox
            .pipe(&["opt", "-ipsccp", "-ipconstprop", "-stats"], MODULE)
            .exits(0)
            .stderr
            .contains("ipconstprop")
    );
}

#[test]
fn remarks_say_what_was_done_and_refused() {
    let outcome = Sandbox::new()
        .pipe(&["opt", "-passes=ipconstprop", "--remarks", "-disable-output"], MODULE);
    outcome
        .exits(0)
        .complains("applied: ipconstprop: @twice: parameter 0 is always")
        .complains("refused: ipconstprop: @twice: its result");
    assert_eq!(outcome.stdout, "");
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.pipe(&["opt", "-passes=ipscp"], MODULE).exits(2).complains("did you mean `ipsccp`?");
    sandbox
        .pipe(&["opt", "-passes=instcombine"], MODULE)
        .exits(2)
        .complains("the passes are ipconstprop, ");
    sandbox
        .pipe(&["opt", "-force-specialisation"], MODULE)
        .exits(2)
        .complains("--force-specialization");
    sandbox
        .pipe(&["opt", "--inject", "ipconstprop-byvall"], MODULE)
        .exits(2)
        .complains("did you mean `ipconstprop-byval`?");
    sandbox
        .pipe(&["opt", "-pgo-memop-max-version=many"], MODULE)
        .exits(2)
        .complains("takes a number");
}

#[test]
fn an_error_shows_its_place_and_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .write("bad.ll", MODULE.replace("add i32 %k, %k", "add i32 %k, %missing"))
        .write("out.ll", "precious");
    sandbox
        .run(&["opt", "bad.ll", "-o", "out.ll"])
        .exits(2)
        .complains("bad.ll:2:20")
        .complains("%r = add i32 %k, %missing");
    assert_eq!(sandbox.read("out.ll"), "precious");
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox
        .pipe(&["opt", "-o", "no/such/folder.ll"], MODULE)
        .exits(2)
        .complains("cannot write no/such/folder.ll");
    sandbox.run(&["opt", "absent.ll"]).exits(2).complains("cannot read absent.ll");
    #[cfg(target_os = "linux")]
    sandbox.pipe(&["opt", "-o", "/dev/full"], MODULE).exits(2).complains("No space left");
}

#[test]
fn files_as_people_save_them_give_the_same_verdict() {
    let sandbox = Sandbox::new();
    let utf16: Vec<u8> = format!("\u{feff}{}", MODULE.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants: [Vec<u8>; 8] = [
        MODULE.replace('\n', "\r\n").into(),
        format!("\u{feff}{MODULE}").into(),
        utf16,
        MODULE.replace("  ", "\t").trim_end().into(),
        [b"; caf\xe9\n", MODULE.as_bytes()].concat(),
        format!("; RUN: opt -S %s | FileCheck %s\n; CHECK: ret i32 42\n{MODULE}").into(),
        format!("*** IR Dump Before IPSCCPPass on [module] ***\n{MODULE}").into(),
        MODULE.replace("@twice", "@\"zwei mal größer\"").into(),
    ];
    sandbox.write("wrong.ll", "define i32 @entry() {\n  ret i32 41\n}\n");
    for variant in variants {
        sandbox.write("my földer/a b.ll", variant);
        sandbox.run(&["check", "my földer/a b.ll", "--passes", "ipsccp"]).exits(0);
        sandbox.run(&["check", "my földer/a b.ll", "wrong.ll"]).exits(1).prints("41");
    }
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.ll", "define void @f( {");
    let coloured = |variables: &[(&str, &str)]| {
        sandbox
            .command(&["opt", "bad.ll"])
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn every_help_has_an_example_and_completions_know_every_command() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).stdout;
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 10, "{commands:?}");
    let completions = sandbox.run(&["completions", "fish"]);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = sandbox.run(&[command, "--help"]).stdout;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, examples)| examples.contains(&format!("optwitness {command}"))),
            "{help}"
        );
        completions.prints(&format!("-a \"{command}\""));
    }
}

#[test]
fn the_flags_of_llvms_own_tests_have_their_meaning() {
    let sandbox = Sandbox::new();
    let pow = "define void @f(double %y) !prof !0 {\n  %p = alloca i64\n  %r = call double @pow(double 2.0, double %y)\n  ret void\n}\n\
        declare double @pow(double, double)\n!0 = !{!\"function_entry_count\", i64 7}\n";
    let opt = |flags: &[&str]| {
        sandbox
            .pipe(&[&["opt", "-S", "-S", "-f", "-passes=libcalls-shrinkwrap"], flags].concat(), pow)
    };
    opt(&["-verify-each", "-verify-dom-info", "-disable-verify"]).exits(0).prints("fcmp");
    assert!(
        !opt(&["-disable-builtin", "exp", "-disable-builtin=pow"]).exits(0).stdout.contains("fcmp")
    );
    opt(&["-mtriple=aarch64-linux-gnu", "-data-layout", "E-i64:128"])
        .prints("triple = \"aarch64-linux-gnu\"")
        .prints("alloca i64, align 16");
    opt(&["-data-layout=what"]).exits(2);
    opt(&["-pass-remarks=shrink.*", "-pass-remarks-with-hotness", "-pass-remarks-output=r.yaml"])
        .complains("(hotness: 7)");
    assert!(sandbox.read("r.yaml").starts_with("--- !Passed\nPass: libcalls-shrinkwrap\n"));
    assert_eq!(opt(&["-pass-remarks=ipsccp", "-pass-remarks-missed=.*"]).exits(0).stderr, "");
}

#[test]
fn clones_get_their_share_of_the_entry_count_and_can_be_asked_to_save() {
    let module = "define i32 @work(i1 %c, i32 %k, i32 %x) !prof !0 {\ne:\n  br i1 %c, label %a, label %b\na:\n  br label %b\n\
        b:\n  %p = phi i32 [ %k, %e ], [ %k, %a ]\n  %d = sdiv i32 1000, %p\n  %r = sdiv i32 %x, %k\n  %s = add i32 %d, %r\n  %t = sdiv i32 %s, %k\n  ret i32 %t\n}\n\
        define i32 @entry(i1 %c, i32 %x) !prof !1 {\n  %r = call i32 @work(i1 %c, i32 3, i32 %x)\n  ret i32 %r\n}\n\
        !0 = !{!\"function_entry_count\", i64 100}\n!1 = !{!\"function_entry_count\", i64 30}\n";
    let opt = |flags: &[&str]| {
        Sandbox::new().pipe(
            &[&["opt", "-passes=function-specialization", "--remarks"], flags].concat(),
            module,
        )
    };
    let forced = opt(&["-force-specialization"]);
    forced.prints("i64 70}");
    assert_eq!(forced.stdout.matches("i64 30}").count(), 2, "{}", forced.stdout);
    let short = "saves less than -funcspec-min-codesize-savings";
    assert!(!opt(&["-funcspec-min-codesize-savings=20"]).stderr.contains(short));
    opt(&["-funcspec-min-codesize-savings=20", "-funcspec-max-incoming-phi-values=1"])
        .complains(short);
    opt(&["-funcspec-min-latency-savings=90"])
        .complains("saves less than -funcspec-min-latency-savings");
}
