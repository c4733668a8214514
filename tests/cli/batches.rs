//! A campaign's batches, against optimizers that make them awkward.

use serde_json::Value;

use crate::support::{Outcome, Sandbox};

/// Forty modules, of which every tenth has a `mul` and the others an `add`.
fn modules() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..40 {
        let op = if number % 10 == 9 { "mul" } else { "add" };
        let module = format!("define i8 @f(i8 %x) {{\n  %r = {op} i8 %x, 3\n  ret i8 %r\n}}\n");
        sandbox.write(&format!("in/{number:02}.ll"), module);
    }
    sandbox
}

/// Runs each module once through a script, which has its input in `$text`.
fn campaign(sandbox: &Sandbox, script: &str, more: &[&str]) -> Outcome {
    sandbox.write("optimizer", format!("text=$(cat)\n{script}"));
    let args = ["fuzz", "--from=in", "--cases=40", "--against=bash optimizer", "--no-reduce"];
    sandbox.run(&[&args, more].concat())
}

fn only_finding(summary: &Value) -> &Value {
    assert_eq!(summary["findings"].as_array().unwrap().len(), 1, "{summary}");
    &summary["findings"][0]
}

#[test]
fn a_declined_case_is_counted_and_spoils_no_other() {
    let script = r#"[[ $text == *mul* ]] && exit 77; echo "$text""#;
    let summary = campaign(&modules(), script, &["--skip-status=77", "--json"]).exits(0).json();
    assert!(summary["conclusive"] == 36 && summary["inconclusive"]["declined"] == 4, "{summary}");
    campaign(&modules(), script, &["--skip-status=78"]).exits(1).prints("crash");
}

#[test]
fn a_case_that_makes_the_optimizer_pass_over_its_batch_hides_no_other() {
    let script = r#"[[ $text == *mul* ]] && echo "$text" || echo "${text// add / sub }""#;
    let summary = campaign(&modules(), script, &["--json"]).exits(1).json();
    assert!(summary["cases"] == 40 && summary["failing"] == 36, "{summary}");
}

#[test]
fn batch_sets_the_number_of_starts() {
    let sandbox = modules();
    campaign(&sandbox, r#"echo >> starts; echo "$text""#, &["--batch=8"]).exits(0);
    // One more tries the command.
    assert_eq!(sandbox.read("starts").len(), 40 / 8 + 1);
}

#[test]
fn a_crash_that_needs_a_batch_is_a_finding_that_repeats() {
    let (sandbox, script) = (modules(), r#"[[ $text == *mul*mul* ]] && exit 9; echo "$text""#);
    let summary = campaign(&sandbox, script, &["--json"]).exits(1).json();
    let finding = only_finding(&summary);
    assert_eq!(finding["occurs"], "only-in-batch");
    sandbox.run(&["replay", finding["path"].as_str().unwrap()]).exits(1);
}

#[test]
fn a_crash_that_does_not_repeat_is_kept_with_its_input() {
    for batch in ["--batch=1", "--batch=20"] {
        let sandbox = modules();
        let script = r#"[[ $text == *mul* ]] && mkdir crashed && exit 9; echo "$text""#;
        let summary = campaign(&sandbox, script, &[batch, "--json"]).exits(1).json();
        let finding = only_finding(&summary);
        assert_eq!(finding["occurs"], "now-and-then");
        let read = |file| sandbox.read(&format!("{}/{file}", finding["path"].as_str().unwrap()));
        assert!(read("before.ll").contains(" mul ") && read("report.md").contains("flaky"));
    }
}

#[test]
fn a_batch_that_times_out_is_counted_and_is_no_finding() {
    let script = r#"[[ $text == *mul*mul*mul*mul* ]] && sleep 600; echo "$text""#;
    let summary = campaign(&modules(), script, &["--timeout=2s", "--json"]).exits(0).json();
    assert!(
        summary["timed_out_batches"].as_u64() >= Some(1) && summary["cases"] == 40,
        "{summary}"
    );
}

#[test]
fn a_library_function_keeps_its_name_even_if_it_is_not_modelled() {
    let sandbox = Sandbox::new();
    for number in 0..40 {
        sandbox.write(
            &format!("in/{number}.ll"),
            "declare i64 @strlcpy(ptr, ptr, i64)\ndeclare void @own()\n",
        );
    }
    campaign(&sandbox, r#"echo "$text" | tee -a seen"#, &[]);
    let seen = sandbox.read("seen");
    assert!(seen.contains("@case1.own(") && !seen.contains(".strlcpy"), "{seen}");
}

#[test]
fn an_optimizer_that_changes_nothing_gets_a_warning() {
    Sandbox::new()
        .run(&["fuzz", "--against=cat", "--cases=100"])
        .exits(0)
        .prints("changed only 0 of 100 cases");
}

#[test]
fn a_crash_that_names_its_function_is_not_searched_for() {
    let sandbox = modules();
    sandbox.write("in/20.ll", "define i8 @f(i8 %x) {\n  %r = xor i8 %x, 3\n  ret i8 %r\n}\n");
    let script = r#"grep -c define <<< "$text" >> sizes
        grep -B1 xor <<< "$text" >&2 && exit 9; echo "$text""#;
    let summary = campaign(&sandbox, script, &["--json"]).exits(1).json();
    assert!(summary["cases"] == 40 && summary["failing"] == 1, "{summary}");
    // The first start tries the command.
    assert_eq!(
        sandbox.read("sizes").lines().take(5).collect::<Vec<_>>(),
        ["1", "40", "1", "20", "19"]
    );
}

#[test]
fn a_campaign_learns_what_is_changed_whatever_the_number_of_jobs() {
    let sandbox = Sandbox::new();
    let [one, three] = ["--jobs=1", "--jobs=3"].map(|jobs| {
        // Dropping the flag is right, and few fresh cases have it.
        let args = ["fuzz", "--against=sed s/ashr.exact/ashr/", "--cases=1024", "--json", jobs];
        let summary = sandbox.run(&args).exits(0).json();
        (summary["changed"].as_u64().unwrap(), summary["mean_instructions"].clone())
    });
    assert_eq!(one, three);
    assert!(one.0 > 200, "only {} of 1024 cases were changed", one.0);
}

#[test]
fn what_is_left_out_reaches_the_optimizer_in_no_case() {
    let args = ["fuzz", "--against=sh optimizer", "--without=select,floats", "--cases=300"];
    let sandbox = Sandbox::new();
    sandbox.write("optimizer", "tee -a seen | sed s/add.nsw/add/").run(&args).exits(0);
    let seen = sandbox.read("seen");
    assert!(seen.contains(" icmp ") && !seen.contains(" select ") && !seen.contains("double"));
}
