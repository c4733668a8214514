//! One fault is one finding, and nothing is hidden: identities, ranks, unsorted cases, awkward optimizers.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Outcome, Sandbox, project};

/// One division that shows as a result, as a store and as new undefined behaviour, at three widths.
const DIVISIONS: [&str; 3] = [
    "define i8 @f(i8 %x) {\n  %q = sdiv i8 %x, 4\n  ret i8 %q\n}\n",
    "define void @g(i64 %x, ptr %p) {\n  %q = sdiv i64 %x, 8\n  store i64 %q, ptr %p\n  ret void\n}\n",
    "define void @h() {\n  %q = sdiv i32 -1, 1\n  %c = icmp eq i32 %q, 0\n  %r = sdiv i32 -8, -2\n  %s = udiv i32 1, %r\n  ret void\n}\n",
];
const REMAINDER: &str = "define i8 @r(i8 %x) {\n  %q = srem i8 %x, 4\n  ret i8 %q\n}\n";
/// It is wrong only where `%y` is poison.
const SELECT: &str =
    "define i1 @s(i1 %x, i1 %y) {\n  %q = select i1 %x, i1 %y, i1 false\n  ret i1 %q\n}\n";
const WRONG: &str = r"sed -E -e 's/= sdiv/= udiv/; s/= srem/= urem/; s/select i1 (%[a-z0-9]+), i1 (%[a-z0-9]+), i1 false/and i1 \1, \2/'";

/// Has the modules in `in`, and a script that gets its input in `$text`.
fn sandbox(modules: &[&str], script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, module) in modules.iter().enumerate() {
        sandbox.write(&format!("in/{number}.ll"), module);
    }
    sandbox.write("optimizer", format!("text=$(cat)\n{script}"));
    sandbox
}

fn wrong(modules: &[&str]) -> Sandbox {
    sandbox(modules, &format!("echo \"$text\" | {WRONG}"))
}

/// Runs each module once.
fn campaign(sandbox: &Sandbox, more: &[&str]) -> Outcome {
    let cases = format!("--cases={}", fs::read_dir(sandbox.path("in")).unwrap().count());
    sandbox
        .run(&[&["fuzz", "--from=in", &cases, "--against=bash optimizer", "--json"], more].concat())
}

fn each<'a>(summary: &'a Value, key: &str) -> Vec<&'a Value> {
    summary["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding.pointer(key).unwrap())
        .collect()
}

fn folders(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path("findings")).unwrap().count()
}

#[test]
fn one_mistake_is_one_finding_however_it_shows_and_two_are_two() {
    for division in DIVISIONS {
        let summary = campaign(&wrong(&[division]), &[]).exits(1).json();
        assert_eq!(
            each(&summary, "/identity"),
            [&json!({"pass": null, "change": ["+udiv", "-sdiv"]})],
            "{division}"
        );
    }
    // The second mistake is only ever in a module that has the first.
    let sandbox = wrong(&[DIVISIONS[0], DIVISIONS[1], &[DIVISIONS[0], REMAINDER].concat()]);
    let summary = campaign(&sandbox, &[]).exits(1).json();
    assert_eq!(
        each(&summary, "/identity/change"),
        [&json!(["+udiv", "-sdiv"]), &json!(["+urem", "-srem"])]
    );
    assert_eq!(folders(&sandbox), 2);
}

#[test]
fn an_accepted_fault_stays_green_and_one_that_is_gone_is_named() {
    let first = wrong(&[DIVISIONS[0], SELECT]);
    campaign(&first, &[]).exits(1);
    first.run(&["accept", "findings", "--known=known.json"]).exits(0).prints("added 2 findings");
    let known = format!("--known={}", first.path("known.json").display());

    let later = wrong(&DIVISIONS);
    let summary = campaign(&later, &[&known]).exits(0).json();
    assert_eq!((&summary["known"], &summary["unmet"]), (&json!(1), &json!(["+and, -select"])));
    assert!(!later.path("findings").exists());
    campaign(&wrong(&[DIVISIONS[1], REMAINDER]), &[&known]).exits(1);
}

#[test]
fn findings_come_by_rank_and_fail_on_chooses_the_lowest_that_fails() {
    let summary = campaign(&wrong(&[SELECT, DIVISIONS[0]]), &["--fail-on=native"]).exits(1).json();
    assert_eq!(each(&summary, "/rank"), ["native", "exotic"]);
    campaign(&wrong(&[SELECT]), &["--fail-on=crash"]).exits(0).prints("exotic");
    campaign(&wrong(&[SELECT]), &[]).exits(1);
}

#[test]
#[ignore = "needs clang 22"]
fn native_code_confirms_a_finding() {
    let summary = campaign(&wrong(&[DIVISIONS[0]]), &["--native=clang-22"]).exits(1).json();
    assert_eq!(each(&summary, "/native"), [true]);
    campaign(&wrong(&[DIVISIONS[0]]), &["--native=absent"]).exits(2).complains("cannot be started");
}

#[test]
fn a_case_is_on_disk_before_its_reduction_and_reduce_sorts_it() {
    let kills = format!(
        "[[ -e armed && -n $(ls findings) ]] && kill -$(cat armed) $PPID && sleep 60\necho \"$text\" | {WRONG}"
    );
    let killed = sandbox(&[DIVISIONS[1]], &kills);
    killed
        .write("armed", "KILL")
        .write("optimizer", killed.read("optimizer").replace("sleep 60", "exit"));
    campaign(&killed, &[]).exits(-1);
    assert_eq!(folders(&killed), 1);

    let sandbox = sandbox(&[DIVISIONS[1], DIVISIONS[0], REMAINDER], &kills);
    sandbox.write("armed", "TERM");
    let summary = campaign(&sandbox, &["--jobs=1"]).exits(1).json();
    assert!(
        summary["findings"] == json!([]) && summary["unsorted"].as_array().unwrap().len() == 3,
        "{summary}"
    );
    sandbox
        .run(&["accept", "findings", "--known=known.json"])
        .exits(0)
        .prints("added 0")
        .complains("3 unsorted");
    // The status is that of the interrupt, and not of a finding.
    campaign(&sandbox, &["--known=known.json", "--jobs=1", "--batch=1"]).exits(130);

    fs::remove_file(sandbox.path("armed")).unwrap();
    sandbox
        .run(&["reduce", "findings", "--known=known.json"])
        .exits(1)
        .prints("2 findings in findings");
    assert_eq!(folders(&sandbox), 2);
    sandbox.run(&["accept", "findings", "--known=known.json"]).exits(0).prints("added 2");
    campaign(&sandbox, &["--known=known.json"]).exits(0);
}

#[test]
fn reduce_finishes_a_finding_in_place_and_overwrites_none_of_its_files() {
    let sandbox = wrong(&[DIVISIONS[2]]);
    let summary = campaign(&sandbox, &["--no-reduce"]).exits(1).json();
    assert_eq!(each(&summary, "/reduced"), [false]);
    let folder = each(&summary, "/path")[0].as_str().unwrap();
    let file = |name| format!("{folder}/{name}");
    let whole = sandbox.write(&file("notes.txt"), "mine").read(&file("before.ll"));
    sandbox
        .run(&["reduce", folder, "-o", &file("after.ll")])
        .exits(2)
        .complains("a file of a finding");
    sandbox.run(&["reduce", folder]).exits(0).prints("+udiv, -sdiv");
    assert_eq!(
        [sandbox.read(&file("original.ll")), sandbox.read(&file("notes.txt"))],
        [whole, "mine".into()]
    );
    assert!(sandbox.read(&file("finding.json")).contains("\"reduced\": true"));
    assert_eq!(sandbox.read(&file("before.ll")).matches("\n  ").count(), 2);
    sandbox.run(&["replay", folder]).exits(1);
}

#[test]
fn a_list_of_version_1_is_upgraded_with_its_notes() {
    let sandbox = Sandbox::new();
    let copy = Command::new("cp")
        .arg("-r")
        .arg(project("tests/stored/v1/reference"))
        .arg(sandbox.path("old"))
        .status();
    assert!(copy.unwrap().success());
    sandbox.write("known.json", fs::read(project("tests/stored/v1/known.json")).unwrap());
    sandbox.run(&["reduce", "old"]).exits(0);
    sandbox.run(&["accept", "old", "--known=known.json"]).exits(0).prints("added 0");
    assert!(sandbox.read("known.json").contains("\"version\": 1"));
    sandbox.run(&["accept", "old", "--known=known.json", "--upgrade"]).exits(0).prints("added 0");
    let list: Value = serde_json::from_str(&sandbox.read("known.json")).unwrap();
    let entry = &list["known"][0];
    assert!(
        list["version"] == 2
            && entry["note"] == "a user's own words"
            && entry["identity"]["pass"] == "libcalls-shrinkwrap",
        "{list}"
    );
}

#[test]
fn crashes_are_told_apart_by_their_place_and_not_by_names() {
    let modules = [DIVISIONS[0], DIVISIONS[1], REMAINDER];
    let python = sandbox(&modules, "echo \"$text\" | python3 pass.py");
    python.write("pass.py", "import sys\ntext = sys.stdin.read()\nassert 'sdiv' not in text\nassert 'srem' not in text\nprint(text)\n");
    assert_eq!(each(&campaign(&python, &[]).exits(1).json(), "/kind"), ["crash", "crash"]);

    let named = r#"[[ $text == *@identity* ]] && echo "$text" && exit
        [[ $text =~ @([a-z0-9.]+) ]]; echo "LLVM ERROR: Instruction Combining on ${BASH_REMATCH[1]} did not reach a fixpoint" >&2; exit 1"#;
    let sandbox = sandbox(&modules, named);
    let summary = campaign(&sandbox, &[]).exits(1).json();
    let [folder] = each(&summary, "/path")[..] else { panic!("{summary}") };
    assert!(
        sandbox
            .read(&format!("{}/report.md", folder.as_str().unwrap()))
            .contains("no-verify-fixpoint")
    );
}

#[test]
fn a_damaged_folder_gets_a_warning_and_a_whole_copy_wins() {
    let sandbox = wrong(&[DIVISIONS[0], REMAINDER]);
    let summary = campaign(&sandbox, &[]).exits(1).json();
    sandbox.run(&["merge", "findings", "--out=a"]).exits(0);
    for (path, file) in each(&summary, "/path").into_iter().zip(["finding.json", "before.ll"]) {
        sandbox
            .write(&format!("{}/{file}", path.as_str().unwrap().replace("findings", "a")), "{ cut");
    }
    sandbox
        .run(&["accept", "a", "findings", "--known=known.json"])
        .exits(0)
        .prints("added 2")
        .complains("damaged");
    sandbox
        .run(&["merge", "a", "findings", "--out=a"])
        .exits(0)
        .prints("2 distinct")
        .complains("damaged");
    sandbox.run(&["replay", "a"]).exits(1).prints("2 still failing");
}

#[test]
fn a_reports_commands_work_in_its_folder_and_its_text_is_only_text() {
    for against in ["bash optimizer", "bash optimizer < {in} | cat"] {
        let sandbox = wrong(&[DIVISIONS[0]]);
        let summary = sandbox
            .run(&["fuzz", "--from=in", "--cases=1", "--against", against, "--json"])
            .exits(1)
            .json();
        let folder = each(&summary, "/path")[0].as_str().unwrap();
        let report = sandbox.read(&format!("{folder}/report.md"));
        let commands = report
            .split_once("```sh\n")
            .unwrap()
            .1
            .split_once("```")
            .unwrap()
            .0
            .replace("optwitness ", "\"$0\" ");
        fs::remove_file(sandbox.path(folder).join("after.ll")).unwrap();
        let run = Command::new("bash")
            .args(["-ec", &commands, BINARY])
            .current_dir(sandbox.path(folder))
            .output();
        Outcome::from(run.unwrap()).exits(1).prints("counterexample");
        assert!(sandbox.read(&format!("{folder}/after.ll")).contains("udiv"));
    }

    let prints = "@s = constant [6 x i8] c\"\\1B[2Ja\\00\"\ndeclare i32 @puts(ptr)\ndefine void @f() {\n  call i32 @puts(ptr @s)\n  ret void\n}\n";
    let sandbox = sandbox(&[prints], "echo \"${text/2Ja/2Jb}\"");
    campaign(&sandbox, &["--no-reduce", "--summary=summary.md"]).exits(1);
    assert!(
        sandbox.read("summary.md").contains("[2Jb") && !sandbox.read("summary.md").contains('\x1b')
    );

    sandbox.write("summary.md", "x".repeat(999_000));
    sandbox.run(&["merge", "findings", "--out=findings", "--summary=summary.md"]).exits(0);
    let summary = sandbox.read("summary.md");
    assert!(summary.len() <= 1_000_000 && summary.contains("### `events"));
}

#[test]
fn nohup_protects_a_campaign_and_a_detached_child_does_not_hold_it_up() {
    // The child keeps the pipes open for as long as the campaign's process lives.
    let script =
        "kill -HUP $PPID; setsid tail --pid=$PPID -f /dev/null & sleep 0.1; echo \"$text\"";
    let sandbox = sandbox(&[DIVISIONS[0]], script);
    let args =
        [BINARY, "fuzz", "--from=in", "--cases=1", "--against=bash optimizer", "--timeout=1000h"];
    Outcome::from(sandbox.inside(Command::new("nohup"), &args).output().unwrap()).exits(0);
}

#[test]
fn a_known_fault_hides_none_that_changes_a_little_more_or_something_like_it() {
    let function =
        |body: &str| format!("define i1 @f(i8 %x, i8 %y, ptr %p) {{\n  {body}\n  ret i1 %r\n}}\n");
    let store = |what| format!("store {what} 1, ptr %p\n  %r = trunc i8 %y to i1");
    for (edit, bodies) in [
        ("/store (i8|volatile i16)/d", [store("i8"), store("volatile i16")]),
        (
            "s/= (add|shl) /&nsw /",
            ["add", "shl"].map(|op| format!("%v = {op} i8 %x, 1\n  %r = trunc i8 %v to i1")),
        ),
        (
            "s/slt/ult/; s/icmp eq/icmp ne/",
            ["slt", "eq"].map(|predicate| format!("%r = icmp {predicate} i8 %x, %y")),
        ),
    ] {
        let sandbox =
            sandbox(&[&function(&bodies[0])], &format!("echo \"$text\" | sed -E '{edit}'"));
        campaign(&sandbox, &[]).exits(1);
        sandbox.run(&["accept", "findings", "--known=known.json"]).exits(0);
        campaign(&sandbox, &["--known=known.json"]).exits(0);
        campaign(sandbox.write("in/0.ll", function(&bodies[1])), &["--known=known.json"]).exits(1);

        sandbox
            .write("known.json", sandbox.read("known.json").replace("\"change\"", "\"changes\""));
        campaign(&sandbox, &["--known=known.json"]).exits(2).complains("the identity of");
    }
}

#[test]
fn a_known_fault_of_one_pass_is_not_taken_for_that_of_another() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", "declare double @pow(double, double)\ndefine void @f() {\n  call double @pow(double 2.0, double -2000.0)\n  ret void\n}\n");
    let campaign = [
        "fuzz",
        "--from",
        "in.ll",
        "--cases=1",
        "--passes=ipsccp,libcalls-shrinkwrap",
        "--inject=libcalls-shrinkwrap-pow-underflow",
    ];
    sandbox.run(&campaign).exits(1);
    sandbox.run(&["accept", "findings", "--known=known.json"]).exits(0);
    let again = [&campaign[..], &["--known=known.json"]].concat();
    sandbox.run(&again).exits(0);
    sandbox
        .write("known.json", sandbox.read("known.json").replace("libcalls-shrinkwrap", "licm"))
        .run(&again)
        .exits(1);
}

#[test]
fn an_unrelated_undef_does_not_lower_the_rank_of_a_finding_that_is_not_reduced() {
    let sandbox = wrong(&[&format!("@g = global i32 undef\n{}", DIVISIONS[0])]);
    campaign(&sandbox, &["--no-reduce", "--fail-on=native"]).exits(1);
}

#[test]
fn a_crash_of_a_batch_is_not_taken_for_another_crash_of_one_of_its_cases() {
    let script = r#"[[ $text == *sdiv*sdiv* ]] && echo "Assertion 'large'" >&2 && exit 9
        [[ $text == *srem* ]] && echo "Assertion 'remainder'" >&2 && exit 9; echo "$text""#;
    let summary =
        campaign(&sandbox(&[DIVISIONS[0], DIVISIONS[1], REMAINDER], script), &["--no-reduce"])
            .exits(1)
            .json();
    assert_eq!(each(&summary, "/occurs"), ["always", "only-in-batch"]);
}
