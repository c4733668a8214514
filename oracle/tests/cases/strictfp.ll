; The rounding mode is an input, and the status flags are an observation.

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare float @llvm.experimental.constrained.fsub.f32(float, float, metadata, metadata)
declare float @llvm.experimental.constrained.fdiv.f32(float, float, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmps.f32(float, float, metadata, metadata)
declare float @llvm.fptrunc.round.f32.f64(double, metadata)
declare i32 @llvm.get.rounding()
declare void @llvm.set.rounding(i32)
declare void @unknown()

define float @src.agree.sum_commuted(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt.agree.sum_commuted(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %b, float %a, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

define float @src.value.sum_to_nearest(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt.value.sum_to_nearest(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret float %r
}

define float @src.events.sum_flags_ignored(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt.events.sum_flags_ignored(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @src.value.cancelled() strictfp {
  %r = call float @llvm.experimental.constrained.fsub.f32(float 3.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt.value.cancelled() strictfp {
  ret float 0.0
}

define float @src.agree.third_folded() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.downward", metadata !"fpexcept.maytrap") strictfp
  ret float %r
}
define float @tgt.agree.third_folded() strictfp {
  ret float 0x3FD5555540000000
}

define float @src.value.third_folded_to_nearest() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.downward", metadata !"fpexcept.maytrap") strictfp
  ret float %r
}
define float @tgt.value.third_folded_to_nearest() strictfp {
  ret float 0x3FD5555560000000
}

define float @src.events.unused_strict(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %a
}
define float @tgt.events.unused_strict(float noundef %a, float noundef %b, float noundef %c) strictfp {
  ret float %a
}

define float @src.agree.unused_may_trap(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret float %a
}
define float @tgt.agree.unused_may_trap(float noundef %a, float noundef %b, float noundef %c) strictfp {
  ret float %a
}

define float @src.events.speculated_may_trap(float noundef %a, float noundef %b, float noundef %c) strictfp {
  ret float %a
}
define float @tgt.events.speculated_may_trap(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp
  ret float %a
}

define float @src.agree.speculated_ignored(float noundef %a, float noundef %b, float noundef %c) strictfp {
  ret float %a
}
define float @tgt.agree.speculated_ignored(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %a
}

define i1 @src.events.comparison_made_quiet(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmps.f32(float %a, float %b, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}
define i1 @tgt.events.comparison_made_quiet(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp.f32(float %a, float %b, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

define i1 @src.agree.comparison_swapped(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmps.f32(float %a, float %b, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}
define i1 @tgt.agree.comparison_swapped(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmps.f32(float %b, float %a, metadata !"ogt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

define float @src.value.across_a_call(float noundef %a, float noundef %b, float noundef %c) strictfp {
  call void @unknown() strictfp
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt.value.across_a_call(float noundef %a, float noundef %b, float noundef %c) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @unknown() strictfp
  ret float %r
}

define i32 @src.agree.mode_forwarded() strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %r = call i32 @llvm.get.rounding() strictfp
  ret i32 %r
}
define i32 @tgt.agree.mode_forwarded() strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  ret i32 2
}

define i32 @src.events.mode_not_set() strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %r = call i32 @llvm.get.rounding() strictfp
  ret i32 %r
}
define i32 @tgt.events.mode_not_set() strictfp {
  ret i32 2
}

define float @src.agree.truncated() {
  %r = call float @llvm.fptrunc.round.f32.f64(double 1.0e300, metadata !"round.towardzero")
  ret float %r
}
define float @tgt.agree.truncated() {
  ret float 0x47EFFFFFE0000000
}

define float @src.value.truncated() {
  %r = call float @llvm.fptrunc.round.f32.f64(double 1.0e300, metadata !"round.towardzero")
  ret float %r
}
define float @tgt.value.truncated() {
  ret float 0x7FF0000000000000
}

define void @src.events.flags_raised_after_a_call(float noundef %a, float noundef %b) strictfp {
  call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  call void @unknown() strictfp
  ret void
}
define void @tgt.events.flags_raised_after_a_call(float noundef %a, float noundef %b) strictfp {
  call void @unknown() strictfp
  call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

define void @src.events.flags_not_raised_again(float noundef %a, float noundef %b) strictfp {
  call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  call void @unknown() strictfp
  call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}
define void @tgt.events.flags_not_raised_again(float noundef %a, float noundef %b) strictfp {
  call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  call void @unknown() strictfp
  ret void
}
