//! What the world can name, call and replace.

use crate::{check, check_with, edit, edited, few_inputs, module, summary};

const NOTHING: &str = "define void @nothing() {\n ret void\n}\n";
const LOAD: &str = "load i32, ptr @g";
const CALL: &str = "call i32 @g()";
const FIVE: &str = "add i32 5, 0";

/// `globals`, and an entry that returns what `instruction` gives.
fn returning(globals: &str, instruction: &str) -> String {
    format!("{globals}\ndefine i32 @f() {{\n %r = {instruction}\n ret i32 %r\n}}\n")
}

/// The summary when `instruction` is folded to 5.
fn folded(globals: &str, instruction: &str) -> &'static str {
    edited(&returning(globals, instruction), instruction, FIVE)
}

fn five(linkage: &str, name: &str) -> String {
    format!("define {linkage} i32 @{name}() {{\n ret i32 5\n}}\n")
}

fn used(name: &str) -> String {
    format!("\n@llvm.used = appending global [1 x ptr] [ptr @{name}], section \"llvm.metadata\"\n")
}

#[test]
fn only_a_variable_that_the_world_cannot_set_may_be_folded() {
    for (variable, expected) in [
        ("constant", "agree"),
        ("weak_odr constant", "agree"),
        ("available_externally constant", "agree"),
        ("internal global", "agree"),
        ("global", "value"),
        ("weak constant", "value"),
        ("linkonce constant", "value"),
        ("externally_initialized constant", "value"),
        ("internal externally_initialized global", "value"),
    ] {
        assert_eq!(folded(&format!("@g = {variable} i32 5"), LOAD), expected, "{variable}");
    }
}

#[test]
fn llvm_used_exposes_just_the_mutable_variables_in_it() {
    let globals = "@g = internal global i32 5\n@h = internal global i32 5".to_owned();
    assert_eq!(folded(&(globals.clone() + &used("g")), LOAD), "value");
    assert_eq!(folded(&(globals.clone() + &used("h")), LOAD), "agree");
    assert_eq!(folded(&(edit(&globals, "global", "constant") + &used("g")), LOAD), "agree");
}

#[test]
fn an_exposed_variable_starts_the_same_in_both_modules() {
    let source = returning("@g = internal externally_initialized global i32 5", LOAD);
    assert_eq!(summary(&check(&source, &source)), "agree");
    assert_eq!(edited(&source, "global i32 5", "global [1 x i32] [i32 5]"), "agree");
    assert_eq!(edited(&source, "@g", "@renamed"), "agree");
}

#[test]
fn a_constructor_may_be_folded_into_a_variable_in_llvm_used() {
    let source = returning(
        &("@g = internal global i32 0
           @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]
           define internal void @init() {\n store i32 5, ptr @g\n ret void\n}"
            .to_owned()
            + &used("g")),
        LOAD,
    );
    let target = returning(&("@g = internal global i32 5".to_owned() + &used("g")), LOAD);
    assert_eq!(summary(&check(&source, &target)), "agree");
    assert_eq!(edited(&source, "store i32 5", "store i32 6"), "value");
}

#[test]
fn only_a_function_that_cannot_be_replaced_may_be_folded() {
    let interposition =
        "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"SemanticInterposition\", i32 1}";
    for (linkage, flags, expected) in [
        ("", "", "agree"),
        ("weak_odr", "", "agree"),
        ("weak", "", "events"),
        ("linkonce", "", "events"),
        ("", interposition, "events"),
        ("dso_local", interposition, "agree"),
        ("protected", interposition, "agree"),
        ("internal", interposition, "agree"),
    ] {
        assert_eq!(folded(&(five(linkage, "g") + flags), CALL), expected, "{linkage} {flags}");
    }
}

#[test]
fn a_weak_alias_may_be_overridden_and_its_aliasee_not() {
    let function =
        |linkage| five("internal", "h") + &format!("@g = {linkage} alias i32 (), ptr @h");
    assert_eq!(folded(&function(""), CALL), "agree");
    assert_eq!(folded(&function("weak"), CALL), "events");
    assert_eq!(folded(&function("weak"), "call i32 @h()"), "agree");
    let variable =
        |linkage| format!("@h = internal constant i32 5\n@g = {linkage} alias i32, ptr @h");
    assert_eq!(folded(&variable(""), LOAD), "agree");
    assert_eq!(folded(&variable("weak"), LOAD), "value");
}

#[test]
fn a_weak_symbol_is_null_inside_constants_too() {
    for (globals, load) in [
        ("@table = internal constant [1 x ptr] [ptr @g]", "load ptr, ptr @table"),
        ("", "extractelement <2 x ptr> splat (ptr @g), i32 1"),
        ("", "getelementptr i8, ptr getelementptr (i8, ptr @g, i64 4), i64 -4"),
    ] {
        let source = format!(
            "@g = extern_weak global i64\n{globals}
            define i1 @f() {{\n %p = {load}\n %r = icmp ne ptr %p, null\n ret i1 %r\n}}"
        );
        assert_eq!(edited(&source, "ret i1 %r", "ret i1 true"), "value", "{load}");
        assert_eq!(edited(&source, "ne ptr %p", "ne ptr @g"), "agree", "{load}");
    }
}

#[test]
fn a_witness_that_needs_relinking_has_no_command() {
    let source = returning("@g = internal externally_initialized global i32 5", LOAD);
    let target = edit(&source, LOAD, FIVE);
    let found = check(&source, &target);
    let input = &found.verdict.witness().unwrap().input;
    let replayed =
        optwitness_oracle::replay(&module(&source), &module(&target), input, &few_inputs());
    for report in [&found, &replayed] {
        let witness = report.verdict.witness().unwrap();
        assert_eq!((&witness.input, &witness.run_arguments), (input, &None));
    }
}

#[test]
fn only_a_discardable_definition_may_go() {
    for (linkage, function, variable) in [
        ("internal", "agree", "agree"),
        ("linkonce", "agree", "agree"),
        ("linkonce_odr", "agree", "agree"),
        ("available_externally", "agree", "agree"),
        ("weak_odr", "new-ub", "memory"),
    ] {
        let dropped = |global: String| summary(&check(&(global + NOTHING), NOTHING));
        assert_eq!(dropped(five(linkage, "g")), function, "{linkage}");
        assert_eq!(dropped(format!("@g = {linkage} global i8 0\n")), variable, "{linkage}");
    }
    assert_eq!(summary(&check(&format!("@g = external global i8\n{NOTHING}"), NOTHING)), "agree");
    assert_eq!(summary(&check(NOTHING, &format!("@new = global i8 0\n{NOTHING}"))), "agree");
    assert_eq!(summary(&check(&(used("nothing") + NOTHING), NOTHING)), "agree");
}

#[test]
fn a_discardable_definition_that_stays_is_still_an_entry() {
    assert_eq!(edited(&five("linkonce_odr", "g"), "i32 5", "i32 6"), "value");
    assert_eq!(edited(&five("available_externally", "g"), "i32 5", "i32 6"), "no-entry");
}

#[test]
fn an_export_keeps_its_linkage_and_its_type() {
    let source = five("", "g");
    assert_eq!(edited(&source, "define ", "define internal"), "new-ub");
    assert_eq!(edited(&source, "@g()", "@g(i8 %x)"), "new-ub");
    assert_eq!(edited(&format!("@g = global i8 0\n{NOTHING}"), "= g", "= internal g"), "memory");
}

#[test]
fn an_alias_is_an_entry_and_an_ifunc_is_not() {
    let aliased = five("internal", "h") + "@g = alias i32 (), ptr @h\n";
    assert_eq!(edited(&aliased, "ret i32 5", "ret i32 6"), "value");
    assert_eq!(summary(&check(&aliased, &five("", "g"))), "agree");
    assert_eq!(summary(&check(&(aliased + NOTHING), NOTHING)), "new-ub");
    let resolved = "@g = ifunc void (), ptr @h\ndefine internal ptr @h() {\n ret ptr null\n}";
    assert_eq!(summary(&check(resolved, resolved)), "no-entry");
}

#[test]
fn visible_globals_without_names_correspond_by_order() {
    let source = five("", "0") + &edit(&five("", "1"), "i32 5", "i32 6");
    let shifted = edit(&source, "@1", "@2").replace("@0", "@1");
    assert_eq!(summary(&check(&source, &(five("internal", "0") + &shifted))), "agree");
    let report = check(&source, &edit(&source, "i32 6", "i32 7"));
    assert_eq!(report.verdict.witness().unwrap().observation, "the result of @1");
}

#[test]
fn entries_can_be_named_even_if_internal() {
    let source = five("internal", "g") + NOTHING;
    let target = edit(&source, "i32 5", "i32 6");
    assert_eq!(summary(&check(&source, &target)), "unreached");
    for (entry, expected) in [("g", "value"), ("nothing", "agree"), ("absent", "no-entry")] {
        let mut options = few_inputs();
        options.entries.push(entry.into());
        assert_eq!(summary(&check_with(&source, &target, &options)), expected, "{entry}");
    }
}

#[test]
fn what_only_the_source_knows_is_no_counterexample() {
    let variable = returning("@g = available_externally constant i32 5", LOAD);
    let declared = returning("@g = external constant i32", LOAD);
    assert_eq!(summary(&check(&variable, &declared)), "unsupported");
    assert_eq!(edited(&variable, "ret i32 %r", "ret i32 6"), "value");
    let function = returning(&five("available_externally", "g"), CALL);
    assert_eq!(summary(&check(&function, &returning("declare i32 @g()", CALL))), "unsupported");
    assert_eq!(summary(&check(&function, &returning("declare i32 @g()", "add i32 6, 0"))), "value");
}

#[test]
fn a_pointer_from_outside_may_be_a_visible_function() {
    let comparing = "declare void @g()\n\
                     define i1 @f(ptr noundef %p) {\n %r = icmp eq ptr %p, @g\n ret i1 %r\n}";
    let constant = edit(comparing, "icmp eq ptr %p, @g", "or i1 false, false");
    assert_eq!(summary(&check(comparing, &constant)), "value");
    assert_eq!(summary(&check(&constant, comparing)), "value");
}

#[test]
fn main_is_a_program_only_with_a_type_that_c_allows() {
    let runs_as_program = |result: &str, params: &str| {
        let ret = if result == "void" { result.into() } else { format!("{result} 0") };
        let source = format!("define {result} @main({params}) {{\n ret {ret}\n}}");
        let report = check(&source, &edit(&source, &format!("ret {ret}"), "unreachable"));
        report.verdict.witness().unwrap().run_arguments.as_ref().is_some_and(Vec::is_empty)
    };
    assert!(runs_as_program("i32", "i32 %c, ptr %v, ptr %e") && runs_as_program("void", ""));
    assert!(!runs_as_program("i64", "") && !runs_as_program("i32", "i64 %c"));
    assert!(!runs_as_program("i32", "i32 %c, ptr %v, ptr %e, ptr %more"));
}

#[test]
fn a_variable_in_a_section_keeps_its_alignment() {
    let packed = "@g = global i32 5, section \"table\", align 4";
    assert_eq!(edited(&returning(packed, LOAD), "align 4", "align 16"), "unsupported");
    assert_eq!(edited(&returning(packed, FIVE), "align 4", "align 16"), "unsupported");
    assert_eq!(
        edited(&returning("@g = global i32 5, align 4", LOAD), "align 4", "align 16"),
        "agree"
    );
}
