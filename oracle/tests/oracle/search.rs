//! Where a check spends its effort, and what it counts.

use optwitness_oracle::{Counts, Options, Report};
use serde_json::json;

use crate::{FEW_INPUTS, check, check_with, edit, few_inputs, module, replay, summary};

const BYSTANDER: &str = "define void @bystander() {\n ret void\n}\n";

fn campaign(source: &str, target: &str) -> Report {
    check_with(source, target, &Options::campaign())
}

/// Every sort of thing that tells one definition from another.
const VARIED: &str = r#"
%pair = type { i8, i32 }
@data = internal constant { i32, [2 x i8], ptr } { i32 1, [2 x i8] c"ab", ptr @other }, align 4
@other = internal global i256 18446744073709551616000000000000000000000
@third = internal global i8 0
@alias = internal alias i8, ptr @data
declare void @callee(ptr, ...) memory(none) willreturn nounwind
define void @f(i32 %x, i32 %y, ptr %p) "key"="one" {
entry:
  %slot = alloca %pair, align 8
  %array = alloca [3 x i8]
  %vector = alloca <2 x i8>
  %field = getelementptr i16, ptr %slot, i64 1
  %a = add nsw i32 %x, 1
  %b = xor i32 %y, 2
  %c = and i32 %a, %b
  %wide = zext i32 %c to i64
  %less = icmp ult i32 %x, %y
  %ordered = fcmp olt float 1.0, 2.0
  %v = load i32, ptr @alias, !range !{i32 0, i32 9}
  %address = ptrtoint ptr getelementptr inbounds (i8, ptr @third, i64 1) to i64
  call void (ptr, ...) @callee(ptr byval([2 x i16]) %slot, i8 range(i8 0, 9) 1, ptr align 1 null, i8 undef)
  br i1 true, label %left, label %right
left:
  ret void
right:
  %spare = alloca i8
  ret void
}
"#;

#[test]
fn a_campaign_calls_just_the_entries_that_reach_a_change() {
    // With no change at all it would call one entry, so it takes two to tell.
    let caller = "define void @caller() {\n call void @f(i32 0, i32 0, ptr null)\n ret void\n}\n";
    let source = [BYSTANDER, VARIED, caller].concat();
    assert_eq!(campaign(&source, &source).counts.skipped_entries, 2);
    for (old, new, blocks) in [
        ("{ i8, i32 }", "{ i16, i32 }", 1),
        ("{ i8, i32 }", "<{ i8, i32 }>", 1),
        ("[3 x i8]", "[4 x i8]", 1),
        ("<2 x i8>", "<4 x i8>", 1),
        ("align 8", "align 16", 1),
        ("getelementptr i16", "getelementptr i8", 1),
        ("add nsw", "add", 1),
        ("xor", "or", 1),
        ("%y, 2", "%y, 3", 1),
        ("%y, 2", "%x, 2", 1),
        ("zext", "sext", 1),
        ("ult", "ule", 1),
        ("olt", "ole", 1),
        ("2.0", "3.0", 1),
        ("i32 0, i32 9", "i32 0, i32 8", 1),
        ("inbounds ", "", 1),
        ("(i8, ptr @third", "(i8, ptr @other", 1),
        ("byval([2 x i16])", "byval(i8)", 1),
        ("i8 0, 9", "i8 0, 8", 1),
        ("align 1 null", "align 2 null", 1),
        ("i8 undef", "i8 poison", 1),
        ("call void (ptr", "notail call void (ptr", 1),
        ("%a, %b", "%b, %a", 1),
        ("%left, label %right", "%right, label %left", 1),
        ("\"one\"", "\"two\"", 0),
        ("ptr %p", "ptr readonly %p", 0),
        ("willreturn", "willreturn nosync", 0),
        ("c\"ab\"", "c\"ac\"", 0),
        ("internal constant", "internal global", 0),
        ("align 4", "align 8", 0),
        ("i256 1", "i256 2", 0),
        ("alias i8, ptr @data", "alias i8, ptr @other", 0),
    ] {
        let counts = campaign(&source, &edit(&source, old, new)).counts;
        assert_eq!((counts.skipped_entries, counts.changed_blocks), (1, blocks), "{old} to {new}");
    }
}

#[test]
fn order_local_names_and_profiles_are_no_change() {
    let source = VARIED.to_owned() + BYSTANDER;
    let target = edit(VARIED, "%slot", "%renamed")
        .replace("label %right", "label %right, !prof !{!\"branch_weights\", i32 1, i32 2}");
    let report = check(
        &source,
        &format!("@first = internal global {{ i7 }} {{ i7 3 }}\n{BYSTANDER}{target}"),
    );
    assert_eq!((summary(&report), report.counts.changed_blocks), ("agree", 0));
}

#[test]
fn a_change_is_traced_to_every_entry_that_can_reach_it() {
    for (body, reaches) in [
        ("call i8 @changed()", true),
        ("call i8 @caller()", true),
        ("call i8 @alias()", true),
        ("load ptr, ptr @table", true),
        ("call i8 %p()", true),
        ("call i8 @unchanged()", false),
        ("load i8, ptr @data", false),
    ] {
        let source = format!(
            "@table = internal constant [1 x ptr] [ptr @changed]
            @data = internal global i8 0
            @alias = internal alias i8 (), ptr @changed
            define internal i8 @changed() {{\n %r = add i8 1, 1\n ret i8 %r\n}}
            define internal i8 @unchanged() {{\n ret i8 0\n}}
            define internal i8 @caller() {{\n %r = call i8 @changed()\n ret i8 %r\n}}
            define ptr @always() {{\n %r = load ptr, ptr @table\n ret ptr null\n}}
            define void @f(ptr %p) {{\n %r = {body}\n ret void\n}}"
        );
        let counts = campaign(&source, &edit(&source, "add i8 1, 1", "add i8 2, 0")).counts;
        assert_eq!(counts.skipped_entries, u32::from(!reaches), "{body}");
    }
}

#[test]
fn a_call_through_a_pointer_cannot_reach_a_function_that_is_only_called() {
    let source = "@data = internal global i8 1
        define internal void @changed() {\n %r = add i8 1, 1\n ret void\n}
        define void @direct() {\n call void @changed()\n %r = load i8, ptr @data\n ret void\n}
        define void @indirect(ptr %p) {\n call void %p()\n ret void\n}";
    assert_eq!(campaign(source, &edit(source, "i8 1", "i8 2")).counts.skipped_entries, 1);
}

#[test]
fn new_functions_are_changes_unless_the_named_entries_cannot_reach_them() {
    let target = BYSTANDER.to_owned()
        + "define internal void @new() {\n br label %next\nnext:\n ret void\n}";
    let report = check(BYSTANDER, &target);
    assert_eq!(report.unreached_blocks, ["@new:%<block 0>", "@new:%next"]);
    let quick = campaign(BYSTANDER, &target);
    assert_eq!((quick.counts.unreached_blocks, quick.unreached_blocks.len()), (2, 0));
    let mut options = few_inputs();
    options.entries.push("bystander".into());
    assert_eq!(check_with(BYSTANDER, &target, &options).counts.changed_blocks, 0);
}

#[test]
fn a_full_check_also_calls_the_entries_that_reach_no_change() {
    let source = "define i1 @f() {\n ret i1 undef\n}\n".to_owned() + BYSTANDER;
    let counts = check(&source, &edit(&source, "undef", "true")).counts;
    assert_eq!((counts.entries, counts.skipped_entries), (2, 0));
}

/// Compared on 0, undefined on 1, not modelled on 2, and with an open choice on 3.
const MIXED: &str = "
define i32 @f(i2 noundef %x) {
  switch i2 %x, label %open [i2 0, label %same  i2 1, label %undefined  i2 2, label %unknown]
same:
  ret i32 0
undefined:
  unreachable
unknown:
  call void asm \"nop\", \"\"()
  ret i32 0
open:
  %f = freeze i32 poison
  %r = mul i32 %f, %f
  ret i32 %r
}";

fn call_of_f(bits: &str) -> serde_json::Value {
    json!({ "calls": [{ "entry": "f", "args": [{ "type": { "int": 2 }, "value": { "bits": bits } }] }] })
}

#[test]
fn each_input_is_counted_once_by_its_outcome() {
    let target = edit(MIXED, "ret i32 %r", "ret i32 1522756");
    for (bits, verdict, expected) in [
        ("0x0", "agree", [1, 0, 0]),
        ("0x1", "source-undefined", [0, 1, 0]),
        ("0x2", "unsupported", [0, 0, 1]),
        ("0x3", "open-choice", [0, 0, 1]),
    ] {
        let report = replay(MIXED, &target, call_of_f(bits));
        let Counts { inputs, compared, discarded, undecided, .. } = report.counts;
        assert_eq!((summary(&report), inputs), (verdict, 1));
        assert_eq!([compared, discarded, undecided], expected, "{verdict}");
    }
}

#[test]
fn many_open_differences_outweigh_agreement_and_name_the_reason() {
    let report = check(MIXED, &edit(MIXED, "ret i32 %r", "ret i32 1522756"));
    assert!(report.counts.compared > 0);
    assert_eq!((summary(&report), report.counts.enumerated_entries), ("open-choice", 0));
    let never_same = edit(MIXED, "ret i32 %r", "unreachable")
        .replace("same:\n  ret i32 0", "same:\n  unreachable");
    assert_eq!(summary(&check(&never_same, &never_same)), "unsupported");
    assert_eq!(summary(&check(MIXED, MIXED)), "agree");
}

#[test]
fn an_input_that_calls_nothing_shows_nothing() {
    for input in [json!({}), json!({ "calls": [{ "entry": "absent" }] })] {
        assert_eq!(summary(&replay(BYSTANDER, BYSTANDER, input)), "no-entry");
    }
}

#[test]
fn enumeration_tries_every_value_with_undef_and_poison() {
    // No comparison or constant gives the one bad pair away.
    let source = "define i1 @f(i4 noundef %x, i5 noundef %y) {
        %wide = zext i4 %x to i5\n %a = mul i5 %wide, 7\n %b = mul i5 %y, 13
        %c = and i5 %a, %b\n %n = add nuw i5 %c, 1\n %r = trunc i5 %n to i1\n ret i1 %r\n}";
    let mut options = few_inputs();
    options.inputs = 30;
    let counts = check_with(source, source, &options).counts;
    assert_eq!(counts.enumerated_entries, 1);
    assert!((18 * 34..18 * 34 + 100).contains(&counts.inputs), "{counts:?}");
    assert!(counts.discarded >= 18 * 34 - 16 * 32, "{counts:?}");
    let exact = edit(source, "add nuw", "add");
    assert_eq!(summary(&check_with(&exact, source, &options)), "value");
    for params in ["i17 %x", "i8 %x, i9 %y", "i1 %x, float %y", ""] {
        let source = edit(BYSTANDER, "()", &format!("({params})"));
        assert_eq!(check(&source, &source).counts.enumerated_entries, 0, "{params}");
    }
}

/// A function that returns `result` after about `4 * rounds` instructions.
fn slow(name: &str, rounds: u32, result: u32) -> String {
    format!(
        "define i32 @{name}() {{\nstart:\n br label %loop\nloop:
          %i = phi i32 [0, %start], [%next, %loop]\n %next = add i32 %i, 1
          %more = icmp ult i32 %next, {rounds}\n br i1 %more, label %loop, label %done
        done:\n ret i32 {result}\n}}"
    )
}

#[test]
fn an_entry_that_needs_more_fuel_gets_it_within_the_options() {
    let verdict = |name, rounds, inputs, fuel| {
        let mut options = Options::default();
        (options.inputs, options.fuel) = (inputs, fuel);
        summary(&check_with(&slow(name, rounds, 1), &slow(name, rounds, 2), &options))
    };
    assert_eq!(verdict("f", 10_000, 0, 200_000), "value");
    assert_eq!(verdict("f", 10_000, 0, 10_000), "limit");
    // Only a program gets all of the fuel; another entry gets a thirty-second.
    assert_eq!(verdict("main", 100_000, 1, 1_000_000), "value");
    assert_eq!(verdict("f", 100_000, 1, 1_000_000), "limit");
    assert_eq!(verdict("f", 100_000, 1, 32_000_000), "value");
}

#[test]
fn a_campaign_keeps_to_few_inputs() {
    let source = "define i32 @f(i32 %x) {\n %r = add i32 %x, 0\n ret i32 %r\n}";
    let report = campaign(source, &edit(source, "add", "or"));
    assert_eq!(summary(&report), "agree");
    assert!((2..10).contains(&report.counts.inputs), "{:?}", report.counts);
    assert_eq!(campaign(source, source).counts.inputs, 1);
}

#[test]
fn a_full_check_makes_up_about_as_many_inputs_as_asked() {
    let source = "define void @f(i64 %x, i64 %y, i64 %z) {\n ret void\n}";
    let inputs = check(source, source).counts.inputs;
    assert!((80..110).contains(&inputs), "{inputs}");
}

#[test]
fn a_witness_spells_scalars_of_every_type() {
    for (ty, value, text) in [
        ("i1", "true", "true"),
        ("i24", "-2", "-2"),
        ("i128", "-18446744073709551617", "-18446744073709551617"),
        ("half", "1.5", "1.5"),
        ("bfloat", "1.5", "1.5"),
        ("float", "1.5", "1.5"),
        ("double", "1.5", "1.5"),
        ("x86_fp80", "0xK3FFFC000000000000000", "1.5"),
        ("fp128", "0xL00000000000000003FFF800000000000", "1.5"),
        ("ptr", "null", "null"),
    ] {
        let equal = if ty.starts_with(['i', 'p']) { "icmp eq" } else { "fcmp oeq" };
        let source = format!(
            "define i1 @f({ty} noundef %x) {{\n %r = {equal} {ty} %x, {value}\n ret i1 %r\n}}"
        );
        let target = edit(&source, "ret i1 %r", "ret i1 false");
        let report = check(&source, &target);
        let (source, target) = (&module(&source), &module(&target));
        let rendering =
            optwitness_oracle::Rendering { source, target, source_path: None, target_path: None };
        let shown = rendering.text(&report);
        assert!(shown.contains(&format!("call @f({ty} {text})")), "{shown}");
    }
}

#[test]
fn the_first_input_keeps_to_the_attributes_of_parameters() {
    let source =
        "define i8 @f(i32 noundef range(i32 900, 1000) %x, ptr nonnull noundef align 64 %p,
                               ptr dereferenceable(500) %q, ptr byval([200 x i32]) %r) {
        %far = getelementptr i8, ptr %q, i64 499\n %v = load i8, ptr %far\n ret i8 %v\n}";
    let first = campaign(source, source).counts;
    assert_eq!((first.inputs, first.compared), (1, 1));
}

#[test]
fn comparisons_lead_the_search_through_nested_guards() {
    let source = "define i1 @f(i64 noundef %x, i64 noundef %y) {
          %a = add i64 %x, 987654321\n %first = icmp eq i64 %a, 123456789123
          br i1 %first, label %inner, label %out
        inner:
          %b = add i64 %y, 555555555\n %second = icmp eq i64 %b, 998877665544
          br i1 %second, label %found, label %out
        found:\n ret i1 true\nout:\n ret i1 false\n}";
    let target = edit(source, "ret i1 true", "ret i1 false");
    assert_eq!(summary(&check_with(source, &target, &Options::default())), "value");
}

#[test]
fn an_undefined_source_is_explained_by_the_first_input() {
    let source = "define i32 @f(i32 noundef %x) {
          %small = icmp ult i32 %x, 8\n br i1 %small, label %tame, label %bold
        tame:\n unreachable\nbold:\n %r = udiv i32 %x, 0\n ret i32 %r\n}";
    let reason = &check(source, source).inconclusive_entries[0].1;
    assert!(reason.to_string().contains("unreachable"), "{reason}");
}

#[test]
fn a_campaign_goes_on_until_the_source_is_defined() {
    let source = "define i32 @f(i32 noundef %x) {
          %negative = icmp slt i32 %x, 0\n call void @llvm.assume(i1 %negative)\n ret i32 0\n}";
    assert_eq!(summary(&campaign(source, source)), "agree");
    assert_eq!(summary(&campaign(source, &edit(source, "ret i32 0", "ret i32 1"))), "value");
}

#[test]
fn the_first_input_is_tame_whatever_the_seed() {
    let source = "define void @f(i32 %x, ptr %p, ptr %q) {
          %at = getelementptr i32, ptr %p, i32 %x\n store i32 0, ptr %at\n store i32 0, ptr %q\n ret void\n}";
    for seed in 0..16 {
        let mut options = Options::campaign();
        options.seed = seed;
        let counts = check_with(source, source, &options).counts;
        assert_eq!((counts.inputs, counts.compared), (1, 1), "seed {seed}");
    }
}

#[test]
fn a_slow_entry_gets_fewer_inputs() {
    let source = edit(&slow("f", 5_000, 1), "@f()", "@f(i64 %x, i64 %y)");
    let report = check(&source, &source);
    assert_eq!(summary(&report), "agree");
    assert!(report.counts.inputs < FEW_INPUTS / 2, "{:?}", report.counts);
}

#[test]
fn simplifying_a_witness_ends_however_many_lanes_it_has() {
    let source = "define i32 @f(<65536 x i8> %x) {\n ret i32 1\n}";
    assert_eq!(summary(&check(source, &edit(source, "i32 1", "i32 2"))), "value");
}

#[test]
fn a_campaign_tries_more_than_tame_inputs_where_there_are_many_entries() {
    let entry =
        |n| format!("define i32 @f{n}(i32 %x) {{\n %r = call i32 @high(i32 %x)\n ret i32 %r\n}}\n");
    // This is zero for every tame argument.
    let high = "define internal i32 @high(i32 %x) {\n %r = lshr i32 %x, 3\n ret i32 %r\n}\n";
    let source = (0..8).map(entry).collect::<String>() + high;
    let target = edit(&source, "lshr i32 %x", "lshr i32 0");
    assert!(campaign(&source, &target).verdict.witness().is_some());
}

#[test]
fn comparisons_are_solved_through_arithmetic_bits_and_floats() {
    for condition in [
        "%a = mul i32 %x, 1000000007\n %b = add i32 %a, 77\n %c = icmp eq i32 %b, 192837465",
        "%a = udiv i32 %y, 1013\n %b = mul i32 %a, 3\n %c = icmp eq i32 %b, 603729",
        "%a = sitofp i32 %x to double\n %b = fmul double %a, -0.75\n %c = fcmp oeq double %b, 9259257.0",
        "%a = call i32 @llvm.bitreverse.i32(i32 %x)\n %p = icmp eq i32 %a, 918273645
        %b = mul i32 %y, 5\n %q = icmp eq i32 %b, 564738291\n %c = and i1 %p, %q",
    ] {
        let function =
            |body| format!("define i1 @f(i32 noundef %x, i32 noundef %y) {{\n{body}\n}}");
        let [source, target] = [&format!("{condition}\n ret i1 %c"), "ret i1 false"].map(function);
        let mut options = few_inputs();
        options.inputs = 1500;
        assert_eq!(summary(&check_with(&source, &target, &options)), "value", "{condition}");
    }
}

#[test]
fn every_narrow_entry_is_enumerated_and_a_closed_one_gets_nothing_more() {
    let function =
        |n| format!("define i3 @f{n}(i3 %x, i3 %y) {{ %r = add i3 %x, %y ret i3 %r }}\n");
    let source: String = (0..60).map(function).collect();
    let mut options = few_inputs();
    options.inputs = 1;
    let counts = check_with(&source, &edit(&source, "i3 %x, %y", "i3 %y, %x"), &options).counts;
    assert_eq!(counts.enumerated_entries, 60);
    assert!((60 * 100..60 * 102).contains(&counts.inputs), "{counts:?}");
}

#[test]
fn poison_is_tried_beside_a_loop_of_no_rounds() {
    let source = "define i32 @f(i32 %n, i32 %step) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi i32 [ 0, %start ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %sum
}";
    let target = "define i32 @f(i32 %n, i32 %step) {\n %r = mul i32 %n, %step\n ret i32 %r\n}";
    let mut options = Options::default();
    options.inputs = 200;
    for seed in 0..8 {
        options.seed = seed;
        assert_eq!(summary(&check_with(source, target, &options)), "value", "seed {seed}");
    }
}
