use crate::support::Sandbox;

const BEFORE: &str = "define i32 @f(i32 %x) {\n  %r = sdiv i32 %x, 2\n  ret i32 %r\n}\n";
const AFTER: &str = "define i32 @f(i32 %x) {\n  %r = ashr i32 %x, 1\n  ret i32 %r\n}\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("before.ll", BEFORE).write("after.ll", AFTER);
    sandbox
}

#[test]
fn each_verdict_has_its_status() {
    let sandbox = sandbox();
    sandbox
        .write("undefined.ll", "define void @f() {\n  unreachable\n}")
        .write("cut.ll", &BEFORE[..30]);
    sandbox.run(&["check", "before.ll", "before.ll"]).exits(0).prints("tested, not proved");
    sandbox.run(&["check", "before.ll", "after.ll"]).exits(1).prints("+  %r = ashr i32 %x, 1");
    sandbox.run(&["check", "before.ll", "cut.ll"]).exits(1).prints("invalid-ir");
    sandbox.run(&["check", "cut.ll", "after.ll"]).exits(2).complains("cut.ll");
    sandbox
        .run(&["check", "undefined.ll", "undefined.ll"])
        .exits(3)
        .prints("undefined on every input");
}

#[test]
fn bad_usage_is_explained() {
    let sandbox = sandbox();
    sandbox.run(&["check", "before.ll"]).exits(2).complains("does not define @src and @tgt");
    sandbox
        .run(&["check", "before.ll", "after.ll", "--entry", "g"])
        .exits(2)
        .complains("does not define @g");
    sandbox.run(&["check", "before.ll", "after.ll", "--passes", "ipsccp"]).exits(2);
    sandbox
        .run(&["check", "before.ll", "after.ll", "--replay", "after.ll"])
        .exits(2)
        .complains("holds no input");
    sandbox.run(&["check", "-", "-"]).exits(2).complains("only one file can be stdin");
}

#[test]
fn a_target_may_follow_the_rules_of_any_release_unless_one_is_named() {
    let sandbox = sandbox();
    sandbox.write("old.ll", format!("{BEFORE}declare noundef void @g()\n"));
    sandbox.run(&["check", "before.ll", "old.ll"]).exits(0);
    sandbox.run(&["check", "before.ll", "old.ll", "--llvm=22"]).exits(1).prints("noundef");
}

#[test]
fn the_library_accepts_the_targets_that_the_command_does() {
    const OLD: &str = "declare noundef void @only_old_releases_allow()\n";
    let report = optwitness::check(BEFORE, &format!("{BEFORE}{OLD}")).unwrap();
    assert_eq!(report.verdict(), optwitness::Verdict::Agree);
    assert_eq!(optwitness::check(BEFORE, &BEFORE[..30]).unwrap().kind(), Some("invalid-ir"));

    let kind = |generator: optwitness::Generator| {
        let case = generator.case_from_seed(1);
        case.check(&format!("{}{OLD}", case.text())).kind()
    };
    assert_eq!(kind(Default::default()), None);
    assert_eq!(kind(optwitness::Generator::default().llvm(22).unwrap()), Some("invalid-ir"));
}

#[test]
fn the_command_and_the_server_take_the_same_settings() {
    let sandbox = sandbox();
    let flags = ["--entry=@f", "--seed=3", "--inputs=7", "--fuel=900", "--json"];
    let report = sandbox.run(&[&["check", "before.ll", "before.ll"], &flags[..]].concat()).json();
    let request = serde_json::json!({
        "command": "check", "source": BEFORE, "target": BEFORE, "passes": null, "profile": null,
        "entries": ["f"], "seed": 3, "inputs": 7, "fuel": 900,
    });
    assert_eq!(sandbox.pipe(&["serve"], request.to_string()).json()["result"], report);
    assert_ne!(sandbox.run(&["check", "before.ll", "before.ll", "--json"]).json(), report);
}

#[test]
fn one_file_may_hold_both_sides() {
    let pair = BEFORE.replace("@f", "@src") + &AFTER.replace("@f", "@tgt");
    Sandbox::new().pipe(&["check", "-"], pair).exits(1).prints("the result of @src");
}

#[test]
fn an_optimizer_makes_the_target() {
    let sandbox = sandbox();
    sandbox.run(&["check", "before.ll", "--passes", "ipsccp", "--profile"]).exits(0);
    sandbox.run(&["check", "before.ll", "--against", "cat"]).exits(0);
    sandbox.run(&["check", "before.ll", "--against", "sed s/sdiv/udiv/"]).exits(1);
}

#[test]
fn a_witness_replays_and_its_commands_show_the_difference() {
    let sandbox = sandbox();
    let outcome = sandbox.run(&["check", "before.ll", "after.ll", "--json"]);
    let report = outcome.exits(1).json();
    assert_eq!(
        (report["version"].as_u64(), report["witness"]["kind"].as_str()),
        (Some(1), Some("value"))
    );
    for (index, side) in ["source", "target"].into_iter().enumerate() {
        let words: Vec<_> =
            report["witness"]["commands"][index].as_str().unwrap().split(' ').skip(1).collect();
        sandbox.run(&words).prints(report["witness"][side]["observed"].as_str().unwrap());
    }
    sandbox.write("report.json", &outcome.stdout);
    sandbox.run(&["check", "before.ll", "after.ll", "--replay", "report.json"]).exits(1);
    sandbox
        .run(&["check", "before.ll", "before.ll", "--replay", "report.json"])
        .exits(0)
        .prints("on 1 input ");
}

#[test]
fn the_graph_marks_both_paths() {
    sandbox()
        .run(&["check", "before.ll", "after.ll", "--dot"])
        .exits(1)
        .prints("digraph")
        .prints("color=blue")
        .prints("color=red");
}

#[test]
fn what_only_an_older_release_allows_is_read_by_its_rules_and_blamed_on_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.ll",
        "define i32 @main() {\n  ret i32 4\n}
        define void @f(ptr %p) {\n  call void @llvm.va_start.p0(ptr %p)\n  ret void\n}",
    );
    sandbox.run(&["check", "old.ll", "--passes=ipsccp"]).exits(2).complains("allows this; `--llvm");
    sandbox.run(&["check", "old.ll", "--passes=ipsccp", "--llvm=16"]).exits(0);
    sandbox.run(&["opt", "old.ll", "--S", "--llvm=16"]).exits(0).prints("va_start");
    sandbox.run(&["run", "old.ll"]).exits(4);
}

#[test]
fn an_attribute_of_a_later_release_is_not_modelled() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.ll", "define i8 @f(i8 %x) { ret i8 %x }");
    sandbox.write("param.ll", "define i8 @f(i8 novel(1, 2) noundef %x) { ret i8 %x }");
    sandbox
        .write("group.ll", "define i8 @f(i8 %x) #0 { ret i8 %x }\nattributes #0 = { novel cold }");
    sandbox.write("both.ll", "define i8 @f(i8 %x) #0 { ret i8 0 }\nattributes #0 = { novel }");
    for later in ["param.ll", "group.ll"] {
        sandbox.run(&["check", later, "both.ll"]).exits(3).prints("`novel`");
        sandbox.run(&["check", later, "plain.ll", "--llvm", "21"]).exits(2).complains("novel");
        sandbox
            .run(&["opt", later, "-S", "-passes=verify"])
            .exits(2)
            .complains(&format!("{later}:"));
        sandbox.run(&["run", later]).exits(2).complains("novel");
    }
    sandbox.run(&["check", "plain.ll", "group.ll"]).exits(3).prints("`novel`");
    sandbox.run(&["check", "plain.ll", "group.ll", "--llvm", "21"]).exits(1).prints("invalid-ir");
}
