//! Measured profiles, and whether a target keeps one true.

use optwitness_oracle::{Options, measure_profile};

use crate::{check, check_with, edit, module, summary};

fn measured(text: &str) -> String {
    let mut source = module(text);
    assert!(measure_profile(&mut source, &Options::default()));
    ir::print(&source)
}

fn verdict(source: &str, target: &str) -> &'static str {
    let mut options = Options::campaign();
    options.profile = true;
    summary(&check_with(source, target, &options))
}

const LOOP: &str = "
@buffer = global [16 x i8] zeroinitializer
define i32 @main() {
start:
  br label %loop
loop:
  %i = phi i64 [0, %start], [%next, %loop]
  %size = and i64 %i, 8
  call void @llvm.memset.p0.i64(ptr @buffer, i8 0, i64 %size, i1 false)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}";

#[test]
fn a_measured_profile_is_true_and_a_stale_one_is_caught() {
    let text = measured(LOOP);
    assert_eq!(verdict(&text, &text), "agree");
    for (truth, lie) in [
        (r#"!"function_entry_count", i64 10000}"#, r#"!"function_entry_count", i64 90000}"#),
        (r#"!"branch_weights", i32 90000, i32 10000}"#, r#"!"branch_weights", i32 1, i32 9}"#),
        (
            r#"!"VP", i32 1, i64 100000, i64 0, i64 80000, i64 8, i64 20000}"#,
            r#"!"VP", i32 1, i64 100000, i64 8, i64 80000}"#,
        ),
    ] {
        let untrue = text.replace(truth, lie);
        assert_eq!(verdict(&text, &untrue), "profile", "{truth} in {text}");
        assert_eq!(verdict(&untrue, &untrue), "source-profile");
        assert_eq!(summary(&check(&text, &untrue)), "agree");
    }
}

/// A loop of 1,000 rounds, with the true counts of one run.
const COUNTED: &str = r#"
@buffer = global [16 x i8] zeroinitializer
define internal void @clear(i64 %size) !prof !{!"function_entry_count", i64 1000} {
  call void @llvm.memset.p0.i64(ptr @buffer, i8 0, i64 %size, i1 false), !prof !{!"VP", i32 1, i64 1000, i64 0, i64 504, i64 8, i64 496}
  ret void
}
define i32 @main() {
start:
  br label %loop
loop:
  %i = phi i64 [0, %start], [%next, %loop]
  %size = and i64 %i, 8
  call void @clear(i64 %size)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %loop, label %done, !prof !{!"branch_weights", i32 999, i32 1}
done:
  ret i32 0
}"#;

#[test]
fn counts_may_be_off_by_one_and_a_hundredth() {
    for (truth, claim, expected) in [
        ("count\", i64 1000", "count\", i64 1011", "agree"),
        ("count\", i64 1000", "count\", i64 1012", "profile"),
        ("i64 496", "i64 485", "agree"),
        ("i64 496", "i64 484", "profile"),
        ("i32 1, i64 1000", "i32 1, i64 2000", "profile"),
        ("i32 999, i32 1", "i32 988, i32 12", "agree"),
        ("i32 999, i32 1", "i32 987, i32 13", "profile"),
    ] {
        assert_eq!(verdict(COUNTED, &edit(COUNTED, truth, claim)), expected, "{claim}");
    }
}

#[test]
fn a_witness_gives_the_claim_and_the_count() {
    let mut options = Options::campaign();
    options.profile = true;
    let report = check_with(COUNTED, &edit(COUNTED, "i32 999, i32 1", "i32 1, i32 1"), &options);
    let witness = report.verdict.witness().unwrap();
    assert_eq!(witness.source.observed, "has a true profile");
    assert_eq!(witness.target.observed, "claims [1, 1], but the counts are [999, 1]");
}

#[test]
fn weights_are_ratios_and_guesses_claim_nothing() {
    let weighed = |weights| verdict(COUNTED, &edit(COUNTED, "i32 999, i32 1", weights));
    assert_eq!(weighed("i32 6993, i32 7"), "agree");
    assert_eq!(weighed("i32 1, i32 2000"), "agree");
    assert_eq!(weighed("i32 1, i32 1048575"), "agree");
    assert_eq!(weighed("i32 1, i32 1999"), "profile");
    let exit_first =
        edit(COUNTED, "ult", "uge").replace("%loop, label %done", "%done, label %loop");
    assert_eq!(verdict(COUNTED, &exit_first), "profile");
    assert_eq!(verdict(COUNTED, &edit(&exit_first, "i32 999, i32 1", "i32 2000, i32 1")), "agree");
}

#[test]
fn other_value_profiles_are_not_judged() {
    let of_callees = edit(COUNTED, "i32 1, i64 1000", "i32 0, i64 9000");
    assert_eq!(verdict(COUNTED, &of_callees), "agree");
}

#[test]
fn a_function_whose_calls_were_inlined_is_not_judged() {
    let memset = "call void @llvm.memset.p0.i64(ptr @buffer, i8 0, i64 %size, i1 false)";
    assert_eq!(verdict(COUNTED, &edit(COUNTED, "call void @clear(i64 %size)", memset)), "agree");
}

#[test]
fn measuring_replaces_an_untrue_profile() {
    let text = measured(&edit(COUNTED, "i32 999, i32 1", "i32 5, i32 5"));
    assert!(text.contains(r#"!"branch_weights", i32 9990000, i32 10000}"#), "{text}");
    assert_eq!(verdict(&text, &text), "agree");
}

#[test]
fn only_branches_that_ran_and_sizes_that_vary_are_annotated() {
    let text = measured(
        "@g = global i32 0
        define i32 @main() {
          call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 4, i1 false)
          br label %choose
        choose:
          switch i8 1, label %never [i8 1, label %done]
        never:
          br i1 true, label %never, label %done
        done:
          ret i32 0
        }",
    );
    assert_eq!(text.matches("!prof").count(), 2, "{text}");
    assert!(text.contains(r#"!"branch_weights", i32 0, i32 10000}"#), "{text}");
}

#[test]
fn a_size_profile_lists_the_commonest_sizes() {
    // Sizes 0 to 299, then 700 times the size 3.
    let source = edit(COUNTED, "[16 x i8]", "[300 x i8]").replace(
        "%size = and i64 %i, 8",
        "%early = icmp ult i64 %i, 300\n %size = select i1 %early, i64 %i, i64 3",
    );
    let text = measured(&source);
    let line = text.lines().find(|line| line.contains("\"VP\"")).unwrap();
    assert!(line.contains("i32 1, i64 10000000, i64 3, i64 7010000, "), "{line}");
    assert_eq!(line.matches(", i64 ").count(), 1 + 2 * 8, "{line}");
}

#[test]
fn a_module_without_main_is_measured_through_its_entries() {
    let text = measured("define void @f() {\n ret void\n}\ndefine void @g() {\n unreachable\n}");
    let source = module(&text);
    let count =
        |name| source.ctx.entry_count(&source.functions[source.find_function(name).unwrap()]);
    assert!(count("f") > Some(0));
    assert_eq!(count("g"), Some(0), "undefined runs do not count");
    assert_eq!(verdict(&text, &text), "agree");
}

#[test]
fn a_path_that_depends_on_a_choice_has_no_true_profile() {
    let text = "define i32 @main() {\n %c = freeze i1 poison\n br i1 %c, label %a, label %b\n\
                a:\n ret i32 0\nb:\n ret i32 0\n}";
    let mut source = module(text);
    assert!(!measure_profile(&mut source, &Options::default()));
    assert!(!ir::print(&source).contains("!prof"));
    assert_eq!(verdict(text, text), "source-profile");
}
