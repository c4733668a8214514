use optwitness_interpreter::{ChoiceKind, Machine};

use crate::support::{LIMITS, describe, module, table};

/// The outcome under each option of the run's only choice, which must be of this kind.
fn outcomes(text: &str, kind: ChoiceKind) -> Vec<String> {
    let module = module(text);
    let mut machine = Machine::new(&module, LIMITS);
    describe(&mut machine, &[]);
    let &[choice] = machine.choices() else { panic!("{:?}", machine.choices()) };
    assert_eq!(choice.kind, kind);
    let run = |option: u32| {
        machine.reset();
        machine.script_choices(&[option.into()]);
        describe(&mut machine, &[])
    };
    (0..choice.options.unwrap()).map(run).collect()
}

#[test]
fn freeze_offers_exactly_the_values_of_its_operand() {
    let text =
        "define i32 @f() { %x = select i1 undef, i32 3, i32 8 %r = freeze i32 %x ret i32 %r }";
    assert_eq!(outcomes(text, ChoiceKind::Freeze), ["3~", "8~"]);
}

#[test]
fn a_wide_freeze_takes_the_scripted_value() {
    let module = module("define i32 @f() { %r = freeze i32 poison ret i32 %r }");
    let mut machine = Machine::new(&module, LIMITS);
    machine.script_choices(&[77]);
    assert_eq!(describe(&mut machine, &[]), "77?");
}

#[test]
fn errno_is_a_choice_after_a_call_that_is_declared_not_to_write() {
    let text = "
        declare double @sqrt(double) memory(none)
        declare ptr @__errno_location()
        define i32 @f() { call double @sqrt(double -1.0) %p = call ptr @__errno_location() %r = load i32, ptr %p ret i32 %r }";
    assert_eq!(outcomes(text, ChoiceKind::Errno), ["0~", "33~"]);
}

#[test]
fn the_last_bit_of_an_inexact_result() {
    let text = "define i32 @f() { %e = call float @llvm.exp.f32(float 1.0) %r = bitcast float %e to i32 ret i32 %r }";
    assert_eq!(outcomes(text, ChoiceKind::LastBit), ["1076754516~", "1076754517~", "1076754515~"]);
}

#[test]
fn taint_follows_values_and_steers_the_run() {
    let prelude = "
        @a = constant [2 x i8] c\"ad\"
        @b = constant [2 x i8] c\"ab\"
        declare i32 @memcmp(ptr, ptr, i64)
        declare i32 @bcmp(ptr, ptr, i64)
        define i32 @id(i32 noundef %x) { ret i32 %x }";
    table(prelude, "
        i32 | %p = alloca i32; %x = freeze i32 undef; store i32 %x, ptr %p; %r = load i32, ptr %p => 0?
        i32 | %x = freeze i32 undef; %c = icmp eq i32 %x, 0; br i1 %c, label %a, label %a; a:; %r = add i32 1, 0 => 1 (steered)
        i32 | %x = freeze i32 undef; %r = call i32 @id(i32 %x) => 0?
        i32 | %x = freeze i32 undef; %y = add nsw i32 %x, 1; %r = call i32 @id(i32 %y) => 1? (steered)
        i32 | %x = freeze i32 undef; %y = add i32 %x, 1; %r = udiv i32 1, %y => 1? (steered)
        i32 | %r = call i32 @memcmp(ptr @a, ptr @b, i64 1) => 0
        i32 | %r = call i32 @memcmp(ptr @a, ptr @b, i64 2) => positive
        i1 | %c = call i32 @memcmp(ptr @a, ptr @b, i64 2); %r = icmp sgt i32 %c, 0 => true
        i1 | %c = call i32 @memcmp(ptr @b, ptr @a, i64 2); %r = icmp slt i32 %c, 0 => true
        i1 | %c = call i32 @memcmp(ptr @a, ptr @b, i64 2); %r = icmp eq i32 %c, 2 => true?
        i1 | %c = call i32 @bcmp(ptr @a, ptr @b, i64 2); %r = icmp eq i32 %c, 0 => false
        i1 | %c = call i32 @bcmp(ptr @a, ptr @b, i64 2); %r = icmp sgt i32 %c, 0 => true?
    ");
}
