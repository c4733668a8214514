; What is known of a NaN that an operation gives, and the flags that forbid one.

declare float @llvm.fabs.f32(float)
declare float @llvm.copysign.f32(float, float)
declare float @llvm.canonicalize.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare float @llvm.vector.reduce.fmax.v1f32(<1 x float>)

define internal float @or_zero(float %x) {
  %n = fcmp uno float %x, 0.0
  %r = select i1 %n, float 0.0, float %x
  ret float %r
}

define internal float @plus_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

define float @src.value.square_may_be_negative(float noundef %a) {
  %m = fmul float %a, %a
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}
define float @tgt.value.square_may_be_negative(float noundef %a) {
  %r = fmul float %a, %a
  ret float %r
}

define float @src.agree.square_sign_set(float noundef %a) {
  %m = fmul float %a, %a
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}
define float @tgt.agree.square_sign_set(float noundef %a) {
  %m = fmul float %a, %a
  %r = call float @llvm.copysign.f32(float %m, float 1.0)
  ret float %r
}

define float @src.value.sign_through_memory(float noundef %a) {
  %p = alloca float
  %m = fmul float %a, %a
  %f = call float @llvm.fabs.f32(float %m)
  store float %f, ptr %p
  %r = load float, ptr %p
  ret float %r
}
define float @tgt.value.sign_through_memory(float noundef %a) {
  %m = fmul float %a, %a
  %f = call float @llvm.fabs.f32(float %m)
  %n = fneg float %f
  %u = fcmp uno float %m, %m
  %r = select i1 %u, float %n, float %f
  ret float %r
}

define float @src.agree.sign_is_free(float noundef %a) {
  %r = fmul float %a, %a
  ret float %r
}
define float @tgt.agree.sign_is_free(float noundef %a) {
  %m = fmul float %a, %a
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}

define float @src.agree.signaling_passes(float noundef %a) {
  %r = fmul float %a, 1.0
  ret float %r
}
define float @tgt.agree.signaling_passes(float noundef %a) {
  ret float %a
}

define i1 @src.agree.signaling_tested(float noundef %a) {
  %m = fmul float %a, 1.0
  %r = call i1 @llvm.is.fpclass.f32(float %m, i32 1)
  ret i1 %r
}
define i1 @tgt.agree.signaling_tested(float noundef %a) {
  %r = call i1 @llvm.is.fpclass.f32(float %a, i32 1)
  ret i1 %r
}

define float @src.value.new_nan_is_quiet() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt.value.new_nan_is_quiet() {
  ret float 0x7FF4000000000000
}

define float @src.value.canonicalize_quiets(float noundef %a) {
  %r = call float @llvm.canonicalize.f32(float %a)
  ret float %r
}
define float @tgt.value.canonicalize_quiets(float noundef %a) {
  ret float %a
}

define float @src.agree.argument_of_nnan_call(float noundef %a) {
  %r = call nnan float @or_zero(float %a)
  ret float %r
}
define float @tgt.agree.argument_of_nnan_call(float noundef %a) {
  ret float %a
}

define float @src.value.argument_gains_nnan(float noundef %a) {
  %r = call float @or_zero(float %a)
  ret float %r
}
define float @tgt.value.argument_gains_nnan(float noundef %a) {
  %r = call nnan float @or_zero(float %a)
  ret float %r
}

define float @src.agree.result_of_nsz_call(float noundef %a) {
  %r = call nsz float @plus_zero(float %a)
  ret float %r
}
define float @tgt.agree.result_of_nsz_call(float noundef %a) {
  ret float %a
}

define float @src.value.result_gains_nsz(float noundef %a) {
  %r = call float @plus_zero(float %a)
  ret float %r
}
define float @tgt.value.result_gains_nsz(float noundef %a) {
  %r = call nsz float @plus_zero(float %a)
  ret float %r
}

define float @src.agree.one_lane(<1 x float> noundef %v) {
  %r = call nnan nsz float @llvm.vector.reduce.fmax.v1f32(<1 x float> %v)
  ret float %r
}
define float @tgt.agree.one_lane(<1 x float> noundef %v) {
  %a = extractelement <1 x float> %v, i32 0
  %r = fadd float %a, 0.0
  ret float %r
}

define float @src.value.one_lane(<1 x float> noundef %v) {
  %r = extractelement <1 x float> %v, i32 0
  ret float %r
}
define float @tgt.value.one_lane(<1 x float> noundef %v) {
  %r = call nnan float @llvm.vector.reduce.fmax.v1f32(<1 x float> %v)
  ret float %r
}
