; Subnormal operands and results under each denormal mode.

declare i1 @llvm.is.fpclass.f32(float, i32)

define internal i1 @is_zero(float %x) #1 {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" }
attributes #1 = { "denormal-fp-math"="dynamic,dynamic" }
attributes #2 = { "denormal-fp-math"="positive-zero,ieee" }
attributes #3 = { "denormal-fp-math-f32"="preserve-sign" }

define i1 @src.agree.compared_as_zero(float noundef %a) #0 {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}
define i1 @tgt.agree.compared_as_zero(float noundef %a) #0 {
  %r = call i1 @llvm.is.fpclass.f32(float %a, i32 240)
  ret i1 %r
}

define i1 @src.value.compared_as_it_is(float noundef %a) #0 {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}
define i1 @tgt.value.compared_as_it_is(float noundef %a) #0 {
  %r = call i1 @llvm.is.fpclass.f32(float %a, i32 96)
  ret i1 %r
}

define float @src.value.mode_gained(float noundef %a) {
  %r = fmul float %a, 2.0
  ret float %r
}
define float @tgt.value.mode_gained(float noundef %a) #0 {
  %r = fmul float %a, 2.0
  ret float %r
}

define float @src.value.mode_gained_for_results(float noundef %a) {
  %r = fmul float %a, 2.0
  ret float %r
}
define float @tgt.value.mode_gained_for_results(float noundef %a) #2 {
  %r = fmul float %a, 2.0
  ret float %r
}

define float @src.value.mode_gained_for_float(float noundef %a) {
  %r = fmul float %a, 2.0
  ret float %r
}
define float @tgt.value.mode_gained_for_float(float noundef %a) #3 {
  %r = fmul float %a, 2.0
  ret float %r
}

define double @src.agree.mode_of_float_on_double(double noundef %a) {
  %r = fmul double %a, 2.0
  ret double %r
}
define double @tgt.agree.mode_of_float_on_double(double noundef %a) #3 {
  %r = fadd double %a, %a
  ret double %r
}

define float @src.agree.identity(float noundef %a) #0 {
  %r = fmul float %a, 1.0
  ret float %r
}
define float @tgt.agree.identity(float noundef %a) #0 {
  ret float %a
}

define float @src.agree.result_flushed() #2 {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}
define float @tgt.agree.result_flushed() #2 {
  ret float 0.0
}

define float @src.agree.result_kept() #2 {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}
define float @tgt.agree.result_kept() #2 {
  ret float 0xB800000000000000
}

define float @src.value.result_wrong_zero() #2 {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}
define float @tgt.value.result_wrong_zero() #2 {
  ret float -0.0
}

define i1 @src.value.dynamic_folded() #1 {
  %r = fcmp oeq float 0x36F0000000000000, 0.0
  ret i1 %r
}
define i1 @tgt.value.dynamic_folded() #1 {
  ret i1 false
}

define i1 @src.agree.dynamic_inlined(float noundef %a) #0 {
  %r = call i1 @is_zero(float %a)
  ret i1 %r
}
define i1 @tgt.agree.dynamic_inlined(float noundef %a) #0 {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}
