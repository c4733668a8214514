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
