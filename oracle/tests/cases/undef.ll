; Words that may have many values. All of the target's must be among the source's.

@g = global i32 0
@zero = constant i8 0
@nine = constant i8 9
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare void @use(i32)

define i32 @src.agree.fewer_undef_bits() {
  %r = and i32 undef, 7
  ret i32 %r
}
define i32 @tgt.agree.fewer_undef_bits() {
  %r = and i32 undef, 3
  ret i32 %r
}

define i32 @src.value.more_undef_bits() {
  %r = and i32 undef, 3
  ret i32 %r
}
define i32 @tgt.value.more_undef_bits() {
  %r = and i32 undef, 7
  ret i32 %r
}

define i32 @src.value.some_bits_to_all() {
  %r = and i32 undef, 3
  ret i32 %r
}
define i32 @tgt.value.some_bits_to_all() {
  ret i32 undef
}

define i8 @src.agree.every_value_to_undef() {
  %r = mul i8 undef, 3
  ret i8 %r
}
define i8 @tgt.agree.every_value_to_undef() {
  ret i8 undef
}

define i32 @src.value.one_value_to_two() {
  ret i32 0
}
define i32 @tgt.value.one_value_to_two() {
  %r = and i32 undef, 1
  ret i32 %r
}

define i32 @src.agree.same_inexact_set() {
  %r = mul i32 undef, 6
  ret i32 %r
}
define i32 @tgt.agree.same_inexact_set() {
  %r = mul i32 undef, 6
  ret i32 %r
}

define i32 @src.open-choice.member_of_inexact_set() {
  %r = mul i32 undef, 6
  ret i32 %r
}
define i32 @tgt.open-choice.member_of_inexact_set() {
  ret i32 74070
}

define ptr @src.agree.poison_to_anything() {
  ret ptr poison
}
define ptr @tgt.agree.poison_to_anything() {
  ret ptr @g
}

; No one value is as undefined as these, so there is no need to try them all.
define i32 @src.value.wide_freeze_to_undef() {
  %r = freeze i32 poison
  ret i32 %r
}
define i32 @tgt.value.wide_freeze_to_undef() {
  ret i32 undef
}

define i32 @src.value.wide_freeze_to_poison() {
  %r = freeze i32 poison
  ret i32 %r
}
define i32 @tgt.value.wide_freeze_to_poison() {
  ret i32 poison
}

define void @src.memory.stored_freeze_to_poison() {
  %r = freeze i32 poison
  store i32 %r, ptr @g
  ret void
}
define void @tgt.memory.stored_freeze_to_poison() {
  store i32 poison, ptr @g
  ret void
}

; Some values of the freeze make the source poison too.
define i32 @src.open-choice.freeze_may_overflow() {
  %f = freeze i32 poison
  %a = xor i32 %f, 1234567
  %r = add nsw i32 %a, 2
  ret i32 %r
}
define i32 @tgt.open-choice.freeze_may_overflow() {
  ret i32 poison
}

define i32 @src.agree.freeze_plus_offset() {
  %f = freeze i32 poison
  %r = add i32 %f, 1000
  ret i32 %r
}
define i32 @tgt.agree.freeze_plus_offset() {
  ret i32 123456
}

define i32 @src.agree.freeze_with_flipped_bits() {
  %f = freeze i32 poison
  %r = xor i32 %f, 1000
  ret i32 %r
}
define i32 @tgt.agree.freeze_with_flipped_bits() {
  ret i32 123456
}

; A choice may excuse the first argument, but not the second.
define void @src.events.certain_after_open() {
  %f = freeze i32 poison
  %s = mul i32 %f, %f
  call void @use(i32 %s)
  call void @use(i32 1)
  ret void
}
define void @tgt.events.certain_after_open() {
  call void @use(i32 1522756)
  call void @use(i32 2)
  ret void
}

define i8 @src.agree.last_of_many_choices() {
  %a = freeze i2 poison
  %b = freeze i2 poison
  %c = freeze i2 poison
  %ab = and i2 %a, %b
  %abc = and i2 %ab, %c
  %r = zext i2 %abc to i8
  ret i8 %r
}
define i8 @tgt.agree.last_of_many_choices() {
  ret i8 3
}

define i8 @src.agree.branch_on_choice() {
  %c = freeze i1 poison
  br i1 %c, label %one, label %two
one:
  ret i8 1
two:
  ret i8 2
}
define i8 @tgt.agree.branch_on_choice() {
  ret i8 1
}

define double @src.agree.other_nan() {
  %r = fdiv double 0.0, 0.0
  ret double %r
}
define double @tgt.agree.other_nan() {
  %r = fmul double 0x7FF0000000000000, 0.0
  ret double %r
}

define double @src.value.fixed_nan_to_any() {
  ret double 0x7FF8000000000000
}
define double @tgt.value.fixed_nan_to_any() {
  %r = fdiv double 0.0, 0.0
  ret double %r
}

define double @src.value.nan_to_undef_bits() {
  %r = fdiv double 0.0, 0.0
  ret double %r
}
define double @tgt.value.nan_to_undef_bits() {
  %i = and i64 undef, 1
  %r = bitcast i64 %i to double
  ret double %r
}

define i32 @src.agree.bcmp_to_memcmp() {
  %r = call i32 @bcmp(ptr @nine, ptr @zero, i64 1)
  ret i32 %r
}
define i32 @tgt.agree.bcmp_to_memcmp() {
  %r = call i32 @memcmp(ptr @nine, ptr @zero, i64 1)
  ret i32 %r
}

define i32 @src.value.memcmp_swapped() {
  %r = call i32 @memcmp(ptr @nine, ptr @zero, i64 1)
  ret i32 %r
}
define i32 @tgt.value.memcmp_swapped() {
  %r = call i32 @memcmp(ptr @zero, ptr @nine, i64 1)
  ret i32 %r
}

define <2 x i32> @src.value.one_lane() {
  ret <2 x i32> <i32 poison, i32 1>
}
define <2 x i32> @tgt.value.one_lane() {
  ret <2 x i32> <i32 5, i32 2>
}

define i128 @src.value.high_word() {
  ret i128 1
}
define i128 @tgt.value.high_word() {
  ret i128 18446744073709551617
}

define void @src.memory.poison_beside_a_change() {
  store <2 x i16> <i16 poison, i16 1>, ptr @g
  ret void
}
define void @tgt.memory.poison_beside_a_change() {
  store <2 x i16> <i16 poison, i16 2>, ptr @g
  ret void
}

define void @src.open-choice.stored_square() {
  %f = freeze i32 poison
  %s = mul i32 %f, %f
  store i32 %s, ptr @g
  ret void
}
define void @tgt.open-choice.stored_square() {
  store i32 1522756, ptr @g
  ret void
}

define void @src.memory.certain_after_open_in_memory() {
  %f = freeze i32 poison
  %s = mul i32 %f, %f
  call void @use(i32 %s)
  store i32 1, ptr @g
  ret void
}
define void @tgt.memory.certain_after_open_in_memory() {
  call void @use(i32 1522756)
  store i32 2, ptr @g
  ret void
}

define i32 @src.open-choice.inexact_set_in_inexact_set() {
  %r = mul i32 undef, 6
  ret i32 %r
}
define i32 @tgt.open-choice.inexact_set_in_inexact_set() {
  %r = mul i32 undef, 18
  ret i32 %r
}
