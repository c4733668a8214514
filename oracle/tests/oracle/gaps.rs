//! Nothing is ignored: what is not modelled excuses a difference, or withholds agreement.

use crate::{check, edit, edited, summary};

const DIVIDES: &str = "declare void @g()
    define i32 @f(i32 noundef %x) {
      %a = udiv i32 %x, 2
      %b = udiv i32 %a, 3
      call void @g()
      ret i32 %b
    }
    !0 = !{!1}
    !1 = !{i32 1}
    !2 = !{!3}
    !3 = !{i32 2}";

fn promising() -> String {
    edit(DIVIDES, "%x, 2", "%x, 2, !from.the.future !0")
}

#[test]
fn a_promise_that_the_source_meets_leaves_a_difference_undecided() {
    assert_eq!(edited(DIVIDES, "%a, 3", "%a, 4"), "value");
    assert_eq!(edited(&promising(), "%a, 3", "%a, 4"), "unsupported");
    assert_eq!(edited(&promising(), "udiv i32 %a", "sdiv i32 %a"), "agree");
}

#[test]
fn a_promise_may_be_dropped_but_not_gained_changed_or_moved() {
    assert_eq!(summary(&check(&promising(), DIVIDES)), "agree");
    assert_eq!(summary(&check(DIVIDES, &promising())), "unsupported");
    assert_eq!(edited(&promising(), "future !0", "future !2"), "unsupported");
    let moved = edit(DIVIDES, "%a, 3", "%a, 3, !from.the.future !0");
    assert_eq!(summary(&check(&promising(), &moved)), "unsupported");
}

#[test]
fn a_gain_does_not_hide_a_fault() {
    assert_eq!(summary(&check(DIVIDES, &edit(&promising(), "%a, 3", "%a, 4"))), "value");
}

#[test]
fn a_function_or_a_declaration_can_gain_one_too() {
    assert_eq!(edited(DIVIDES, "%x) {", "%x) !from.the.future !0 {"), "unsupported");
    assert_eq!(edited(DIVIDES, "declare void", "declare !from.the.future !0 void"), "unsupported");
}

#[test]
fn a_string_attribute_is_a_hint_while_the_target_only_keeps_it() {
    let hinted = edit(DIVIDES, "%x) {", "%x) \"made-up\"=\"1\" {");
    assert_eq!(edited(&hinted, "%a, 3", "%a, 4"), "value");
    assert_eq!(edited(&hinted, "udiv i32 %a", "sdiv i32 %a"), "agree");
    assert_eq!(edited(&hinted, "\"1\"", "\"2\""), "unsupported");
    assert_eq!(edited(DIVIDES, "%x) {", "%x) noinline \"target-cpu\"=\"x\" {"), "agree");
}

#[test]
fn another_bundle_tag_is_a_change() {
    let bundled = edit(DIVIDES, "call void @g()", "call void @g() [\"one\"(i32 %x)]");
    assert_ne!(edited(&bundled, "\"one\"", "\"two\""), "agree");
}
