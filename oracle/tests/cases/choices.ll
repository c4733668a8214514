; A difference counts only if no choice of the source explains it.

@g = global i32 0
@h = global i32 0
@zero = constant i8 0
declare double @exp(double)
declare i32 @memcmp(ptr, ptr, i64)
declare double @log(double)
declare ptr @__errno_location()

define i32 @src.agree.undef_to_value(i32 %x) {
  %r = add i32 undef, 1
  ret i32 %r
}
define i32 @tgt.agree.undef_to_value(i32 %x) {
  ret i32 7
}

define i32 @src.value.value_to_undef() {
  ret i32 7
}
define i32 @tgt.value.value_to_undef() {
  ret i32 undef
}

define i32 @src.value.undef_to_poison() {
  ret i32 undef
}
define i32 @tgt.value.undef_to_poison() {
  ret i32 poison
}

define i8 @src.agree.even_to_even() {
  %r = shl i8 undef, 1
  ret i8 %r
}
define i8 @tgt.agree.even_to_even() {
  ret i8 6
}

define i8 @src.value.even_to_odd() {
  %r = shl i8 undef, 1
  ret i8 %r
}
define i8 @tgt.value.even_to_odd() {
  ret i8 7
}

define i8 @src.value.undef_used_twice(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt.value.undef_used_twice(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i32 @src.agree.wide_freeze_to_value() {
  %r = freeze i32 poison
  ret i32 %r
}
define i32 @tgt.agree.wide_freeze_to_value() {
  ret i32 123456
}

define i32 @src.value.freeze_dropped(i32 %x) {
  %r = freeze i32 %x
  ret i32 %r
}
define i32 @tgt.value.freeze_dropped(i32 %x) {
  ret i32 %x
}

define i8 @src.agree.either_arm() {
  %c = freeze i1 undef
  %r = select i1 %c, i8 3, i8 5
  ret i8 %r
}
define i8 @tgt.agree.either_arm() {
  ret i8 5
}

define i8 @src.value.neither_arm() {
  %c = freeze i1 undef
  %r = select i1 %c, i8 3, i8 5
  ret i8 %r
}
define i8 @tgt.value.neither_arm() {
  ret i8 4
}

define i1 @src.value.target_chooses_badly() {
  ret i1 false
}
define i1 @tgt.value.target_chooses_badly() {
  %r = freeze i1 undef
  ret i1 %r
}

define i32 @src.open-choice.wide_freeze_squared() {
  %f = freeze i32 poison
  %r = mul i32 %f, %f
  ret i32 %r
}
define i32 @tgt.open-choice.wide_freeze_squared() {
  ret i32 1522756
}

define double @src.agree.nan_payload() {
  %r = fdiv double 0.0, 0.0
  ret double %r
}
define double @tgt.agree.nan_payload() {
  ret double 0xFFF8000000000000
}

define double @src.value.nan_to_number() {
  %r = fdiv double 0.0, 0.0
  ret double %r
}
define double @tgt.value.nan_to_number() {
  ret double 0.0
}

define double @src.agree.libm_last_bit() {
  %r = call double @exp(double 1.0)
  ret double %r
}
define double @tgt.agree.libm_last_bit() {
  ret double 0x4005BF0A8B145769
}

define double @src.value.libm_wrong() {
  %r = call double @exp(double 1.0)
  ret double %r
}
define double @tgt.value.libm_wrong() {
  ret double 2.75
}

define i64 @src.open-choice.address() {
  %r = ptrtoint ptr @g to i64
  ret i64 %r
}
define i64 @tgt.open-choice.address() {
  ret i64 123456784
}

define ptr @src.value.other_object() {
  ret ptr @g
}
define ptr @tgt.value.other_object() {
  ret ptr @h
}

define i32 @src.source-undefined.always() {
  unreachable
}
define i32 @tgt.source-undefined.always() {
  ret i32 0
}

define double @src.agree.call_without_errno_moved() {
  %e = call ptr @__errno_location()
  %r = call double @log(double 0.0) memory(none)
  store i32 0, ptr %e
  ret double %r
}
define double @tgt.agree.call_without_errno_moved() {
  %e = call ptr @__errno_location()
  store i32 0, ptr %e
  %r = call double @log(double 0.0) memory(none)
  ret double %r
}

define i32 @src.agree.memcmp_magnitude() {
  %p = alloca i8
  store i8 9, ptr %p
  %r = call i32 @memcmp(ptr %p, ptr @zero, i64 1)
  ret i32 %r
}
define i32 @tgt.agree.memcmp_magnitude() {
  ret i32 1
}

define i32 @src.value.memcmp_sign() {
  %p = alloca i8
  store i8 9, ptr %p
  %r = call i32 @memcmp(ptr %p, ptr @zero, i64 1)
  ret i32 %r
}
define i32 @tgt.value.memcmp_sign() {
  ret i32 -9
}

define float @src.open-choice.zero_of_either_sign_at_each_use() {
  %r = fadd nsz float 0.0, 0.0
  ret float %r
}
define float @tgt.open-choice.zero_of_either_sign_at_each_use() {
  %r = select i1 undef, float 0.0, float -0.0
  ret float %r
}

declare double @llvm.maxnum.f64(double, double)
define double @src.agree.maximum_under_nsz_invents_no_sign(i1 noundef %c) {
  %x = select i1 %c, double 0.0, double -1.0
  %r = call double @llvm.maxnum.f64(double %x, double 0.0)
  ret double %r
}
define double @tgt.agree.maximum_under_nsz_invents_no_sign(i1 noundef %c) {
  %x = select i1 %c, double 0.0, double -1.0
  %r = call nsz double @llvm.maxnum.f64(double %x, double 0.0)
  ret double %r
}

; The first run ends at the first maximum, before the target comes to the choice that it may not make.
declare void @take.maximum(double)
define void @src.agree.maximum_under_nsz_after_an_open_one() {
  %open = call double @llvm.maxnum.f64(double -0.0, double 0.0)
  call void @take.maximum(double %open)
  %r = call double @llvm.maxnum.f64(double 0.0, double 0.0)
  call void @take.maximum(double %r)
  ret void
}
define void @tgt.agree.maximum_under_nsz_after_an_open_one() {
  call void @take.maximum(double 0.0)
  %r = call nsz double @llvm.maxnum.f64(double 0.0, double 0.0)
  call void @take.maximum(double %r)
  ret void
}

define float @src.open-choice.sum_in_a_loop_that_asks_to_be_vectorized() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0x4170000000000000, %entry ], [ %more, %loop ]
  %more = fadd float %sum, 1.0
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 4
  br i1 %again, label %loop, label %done, !llvm.loop !900
done:
  ret float %more
}
define float @tgt.open-choice.sum_in_a_loop_that_asks_to_be_vectorized() {
  ret float 0x4170000040000000
}
!900 = distinct !{!900, !901}
!901 = !{!"llvm.loop.vectorize.width", i32 4}

; The sign of the first zero is explained, so the fault is what comes after it.
declare void @take.zero(float)
define void @src.new-ub.difference_after_one_that_a_choice_explains() {
  %zero = fneg nsz float 0.0
  call void @take.zero(float %zero)
  ret void
}
define void @tgt.new-ub.difference_after_one_that_a_choice_explains() {
  call void @take.zero(float 0.0)
  unreachable
}
