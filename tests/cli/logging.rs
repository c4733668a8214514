//! `-v`.

use crate::support::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let body = "  %y = add i32 %x, 1\n  %r = sdiv i32 %y, 2\n  ret i32 %r";
    sandbox.write("in.ll", format!("define i32 @f(i32 %x) {{\n{body}\n}}\n"));
    sandbox
}

const AGAINST: &str = "-against=sed s/sdiv/xor/";

#[test]
fn a_check_logs_its_steps_on_stderr_and_only_if_asked() {
    let sandbox = sandbox();
    let plain = sandbox.run(&["check", "in.ll", AGAINST]);
    assert_eq!(plain.exits(1).stderr, "");
    for words in [["-v", "check"], ["check", "-v"], ["check", "--verbose"], ["-vv", "check"]] {
        let logged = sandbox.run(&[&words[..], &["in.ll", AGAINST]].concat());
        logged
            .exits(1)
            .complains("running `sed s/sdiv/xor/`")
            .complains("s] counterexample (value");
        assert_eq!(logged.stdout, plain.stdout);
    }
}

#[test]
fn a_campaign_logs_what_becomes_of_a_suspect_and_on_request_each_check() {
    let sandbox = sandbox();
    let campaign = |flag| sandbox.run(&["fuzz", "--from=in.ll", "--cases=1", AGAINST, flag]);
    let outcome = campaign("-v");
    outcome.exits(1).complains("running cases 0 to 0").complains("case 0 shows value");
    outcome.complains("reducing 3 instructions").complains("case 0 is stored in findings");
    assert!(!outcome.stderr.contains("comparing"), "{}", outcome.stderr);
    campaign("-vv").exits(1).complains("checking case 0").complains("comparing");
}

#[test]
fn a_reduction_logs_each_gain() {
    let outcome = sandbox().run(&["reduce", "in.ll", AGAINST, "-o", "-", "-v"]);
    outcome.exits(0).complains("steps of level 1").complains("leaves 2 instructions");
}
