//! Large inputs cost what they take, and a deadline ends a check.

use std::sync::atomic::{AtomicU32, Ordering};

use optwitness_oracle::{Deadline, Options};

use crate::{check, check_with, edit, few_inputs, summary};

const DOUBLES: [&str; 2] = ["mul i32 %x, 2", "shl i32 %x, 1"];

/// A program that runs `body` this many times.
fn looping(body: &str, times: u32) -> String {
    format!(
        "@v = internal global <1024 x i8> zeroinitializer
        define i32 @main() {{
        entry:
          br label %loop
        loop:
          %x = phi i32 [0, %entry], [%next, %loop]
          {body}
          %r = mul i32 %x, 2
          %next = add i32 %x, 1
          %more = icmp ult i32 %next, {times}
          br i1 %more, label %loop, label %done
        done:
          ret i32 %r
        }}"
    )
}

/// Options whose deadline passes once it has been looked at this often.
fn until(looks: u32) -> Options {
    let (mut options, count) = (few_inputs(), AtomicU32::new(0));
    options.deadline = Deadline::new(move || count.fetch_add(1, Ordering::Relaxed) >= looks);
    options
}

#[test]
fn slow_instructions_use_more_fuel() {
    let mut options = Options::campaign();
    options.fuel = 20_000;
    for (body, expected) in [
        ("%w = udiv i8 7, 3", "agree"),
        ("%w = udiv <1024 x i8> splat (i8 7), splat (i8 3)", "limit"),
        ("store [1024 x i8] zeroinitializer, ptr @v", "limit"),
        ("%w = phi <1024 x i8> [poison, %entry], [zeroinitializer, %loop]", "limit"),
        (
            "%w = frem fp128 0xL00000000000000004000900000000000, 0xL00000000000000003FFF910000000000",
            "limit",
        ),
    ] {
        let source = looping(body, 100);
        let report = check_with(&source, &edit(&source, DOUBLES[0], DOUBLES[1]), &options);
        assert_eq!(summary(&report), expected, "{body}");
    }
}

#[test]
fn a_large_variable_starts_each_run_afresh() {
    let source = "@t = internal global { i32, [50000000 x i8] } zeroinitializer
        @u = internal global { i32, [70000 x i8] } { i32 5, [70000 x i8] zeroinitializer }
        define i32 @main() {
          %t = load i32, ptr @t
          %u = load i32, ptr @u
          store i32 1, ptr @t
          store i32 1, ptr @u
          %r = add i32 %t, %u
          ret i32 %r
        }";
    // The source reads 5 only in the first call of an input, and 2 after that.
    let target = edit(
        source,
        "%r = add i32 %t, %u",
        "%first = icmp eq i32 %t, 0\n%r = select i1 %first, i32 5, i32 2",
    );
    let report = check(source, &target);
    assert_eq!(summary(&report), "agree");
    assert!(report.counts.compared > 2);
}

#[test]
fn a_deadline_stops_a_long_run() {
    let source = looping("", 1_000_000_000);
    let report = check_with(&source, &edit(&source, DOUBLES[0], DOUBLES[1]), &until(30));
    let reason = report.verdict.reason().unwrap();
    assert_eq!(reason.to_string(), "the time ran out before @main was compared");
    assert!(reason.remedy().contains("--time"));
    assert_eq!(report.counts.compared, 0);
}

#[test]
fn functions_that_there_was_no_time_for_are_inconclusive() {
    let function =
        |name| format!("define i32 @{name}(i32 %x) {{ %r = {} ret i32 %r }}\n", DOUBLES[0]);
    let source = function("f") + &function("g");
    let report = check_with(&source, &edit(&source, DOUBLES[0], DOUBLES[1]), &until(1));
    let reasons = report.functions.iter().map(|f| f.verdict.reason().map(ToString::to_string));
    assert!(reasons.eq([None, Some("the time ran out before @g was compared".into())]));
}
