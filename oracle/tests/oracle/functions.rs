//! A verdict for each function, and what the module's rests on.

use optwitness_oracle::{Options, Rendering, Report};

use crate::{check, check_with, edit, edited, few_inputs, module, summary};

fn verdicts(report: &Report) -> String {
    let words = report.functions.iter().map(|f| format!("{}={}", f.name, f.verdict.name()));
    words.collect::<Vec<_>>().join(" ")
}

fn text(source: &str, target: &str) -> String {
    let (source, target) = (&module(source), &module(target));
    let report = optwitness_oracle::check(source, target, &few_inputs());
    Rendering { source, target, source_path: None, target_path: None }.text(&report)
}

fn function(name: &str, operation: &str) -> String {
    format!("define i32 @{name}(i32 noundef %x) {{\n %r = {operation}\n ret i32 %r\n}}\n")
}

/// `@rare` runs only for an argument that no search finds.
const GUARDED: &str = "
    define internal i32 @rare(i32 %x) {\n %r = sdiv i32 %x, 4\n ret i32 %r\n}
    define i32 @f(i64 noundef %x) {
      %square = mul i64 %x, %x
      %c = icmp eq i64 %square, 2
      br i1 %c, label %a, label %b
    a: %r = call i32 @rare(i32 -1)\n ret i32 %r
    b: ret i32 0\n}\n";

#[test]
fn the_search_goes_on_after_a_witness_and_blames_no_bystander() {
    let all = |operations: [&str; 4]| -> String {
        ["a", "b", "c", "d"].iter().zip(operations).map(|(name, op)| function(name, op)).collect()
    };
    let source = all(["mul i32 %x, 2"; 4]);
    let target = all(["add i32 %x, 2", "shl i32 %x, 1", "mul i32 %x, 2", "shl i32 %x, 2"]);
    assert_eq!(verdicts(&check(&source, &target)), "a=counterexample b=agree d=counterexample");
    let first = text(&source, &target).lines().next().unwrap().to_owned();
    assert!(first.ends_with("functions: 1 agree, 2 wrong, 0 inconclusive"), "{first}");
}

#[test]
fn the_last_of_many_entries_is_called() {
    let many = |usual, last| -> String {
        (0..400).map(|n| function(&format!("f{n}"), if n == 399 { last } else { usual })).collect()
    };
    let report =
        check(&many("mul i32 %x, 2", "mul i32 %x, 2"), &many("shl i32 %x, 1", "add i32 %x, 7"));
    assert!(verdicts(&report).ends_with("f398=agree f399=counterexample"));
}

#[test]
fn changed_code_that_did_not_run_does_not_agree() {
    let target = edit(GUARDED, "sdiv i32 %x, 4", "ashr i32 %x, 2");
    let report = check(GUARDED, &target);
    assert_eq!(
        (summary(&report), &*verdicts(&report)),
        ("unreached", "f=inconclusive rare=inconclusive")
    );
    assert!(text(GUARDED, &target).contains("`--entry`"));
}

#[test]
fn one_function_that_agrees_is_enough_unless_strict() {
    let source = GUARDED.to_owned() + &function("g", "mul i32 %x, 2");
    let target = edit(&edit(&source, "sdiv", "udiv"), "mul i32 %x, 2", "shl i32 %x, 1");
    let mut options = few_inputs();
    assert_eq!(summary(&check_with(&source, &target, &options)), "agree");
    options.strict = true;
    assert_eq!(summary(&check_with(&source, &target, &options)), "unreached");
}

#[test]
fn a_main_that_reaches_a_change_must_run_as_a_program() {
    let main = |first: &str| {
        let body = format!("{first}\n %r = call i32 @g(i32 1)\n ret i32 %r");
        function("g", "mul i32 %x, 2") + &format!("define i32 @main() {{\n{body}\n}}\n")
    };
    let shift = |source: &str| edited(source, "mul i32 %x, 2", "shl i32 %x, 1");
    assert_eq!(shift(&main("")), "agree");
    assert_eq!(shift(&main("call void asm \"nop\", \"\"()")), "unsupported");
}

#[test]
fn a_run_that_was_cut_short_was_not_compared() {
    let ticks = |count: u32| {
        format!(
            "declare void @tick()\ndefine void @f() {{\ne: br label %l
            l: %i = phi i32 [ 0, %e ], [ %n, %l ]\n call void @tick()\n %n = add i32 %i, 1
              %c = icmp ult i32 %n, {count}\n br i1 %c, label %l, label %x\nx: ret void\n}}"
        )
    };
    assert_eq!(summary(&check(&ticks(500), &ticks(501))), "events");
    assert_eq!(edited(&ticks(500), "ult", "slt"), "agree");
    assert_eq!(summary(&check(&ticks(2_000_000_000), &ticks(2_000_000_001))), "limit");
}

#[test]
fn a_block_that_no_edge_leads_to_is_no_change() {
    let source = "define i32 @f() {\n ret i32 1\ndead: ret i32 2\n}";
    assert_eq!(edited(source, "dead: ret i32 2", ""), "agree");
}

#[test]
fn undef_and_poison_are_a_last_resort_and_can_be_ruled_out() {
    let pair = |old: &str, new: &str| [old, new].map(|op| edit(&function("f", op), "noundef", ""));
    let needs = |[source, target]: &[String; 2], options: &Options| {
        check_with(source, target, options).verdict.witness().map(|witness| witness.needs.clone())
    };
    let mut options = Options::default();
    let doubled = pair("mul i32 %x, 2", "add i32 %x, %x");
    let thawed = pair("freeze i32 %x", "add i32 %x, 0");
    assert_eq!(needs(&doubled, &options), Some(vec!["undef"]));
    // It is wrong on poison too, which is found long before the one plain value.
    let rare = pair("freeze i32 %x", "call i32 @llvm.umin.i32(i32 %x, i32 -2)");
    assert_eq!(needs(&rare, &options), Some(vec![]));
    options.undef_input = false;
    assert_eq!((needs(&doubled, &options), needs(&thawed, &options)), (None, Some(vec!["poison"])));
    options.poison_input = false;
    assert_eq!(needs(&thawed, &options), None);
}

#[test]
fn a_witness_tells_what_the_world_did_and_shows_a_changed_declaration() {
    let source = "@g = global i32 0\ndeclare void @h()
        define i32 @f() {\n call void @h()\n %r = load i32, ptr @g\n ret i32 %r\n}";
    let stale = "%r = load i32, ptr @g
 call void @h()";
    let told = text(
        source,
        &edit(
            source,
            "call void @h()
 %r = load i32, ptr @g",
            stale,
        ),
    );
    assert!(told.contains("  @h stores i32"), "{told}");
    let shown = text(source, &edit(source, "declare void @h()", "declare void @h() nounwind"));
    assert!(shown.contains("+declare void @h() nounwind"), "{shown}");
    assert!(shown.contains("  @h throws an exception"), "{shown}");
}

#[test]
fn swapped_operands_are_a_change_in_their_own_block_alone() {
    let slots =
        "%p = alloca i32\n %q = alloca i32\n store i32 1, ptr %p\n store i32 2, ptr %q\n %square";
    let loads = "%u = load i32, ptr %p\n %v = load i32, ptr %q\n %r = sub i32 %u, %v";
    let source = edit(
        &edit(GUARDED, "  %square =", &format!("{slots} =")),
        "%r = call i32 @rare(i32 -1)",
        loads,
    );
    assert_eq!(edited(&source, "%u, %v", "%v, %u"), "unreached");
}

#[test]
fn destructors_run_with_or_without_a_program() {
    let list = "@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @d, ptr null }]\n";
    let rest = "declare void @g()\ndefine internal void @d() {\n call void @g()\n ret void\n}\n";
    let module = |entry| format!("{list}{rest}define i32 @{entry}() {{\n ret i32 0\n}}");
    assert_eq!(edited(&module("f"), list, ""), "events");
    assert_eq!(edited(&module("f"), "call void @g()", ""), "events");
    assert_eq!(edited(&module("f"), "call void @g()", "tail call void @g()"), "agree");
    assert_eq!(edited(&format!("{list}{rest}"), "call void @g()", ""), "events");
    assert_eq!(edited(&edit(&module("f"), "call void @g()", ""), list, ""), "agree");
    let registers =
        "declare i32 @atexit(ptr)\ndefine void @f() {\n call i32 @atexit(ptr @d)\n ret void\n}";
    assert_eq!(edited(&format!("{rest}{registers}"), "call void @g()", ""), "events");
    assert_eq!(edited(&module("main"), list, ""), "events");
}
