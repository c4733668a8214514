; Each rewrite flag excuses only its own rewrites, and one that the target gains shows.

declare float @llvm.sqrt.f32(float)
declare float @llvm.vector.reduce.fadd.v2f32(float, <2 x float>)

!0 = !{float 2.5}
!1 = !{float 100.0}

define float @src.agree.contract_commuted(float noundef %a, float noundef %b, float noundef %c) {
  %m = fmul contract float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}
define float @tgt.agree.contract_commuted(float noundef %a, float noundef %b, float noundef %c) {
  %m = fmul contract float %b, %a
  %r = fadd contract float %c, %m
  ret float %r
}

define float @src.value.contract_subtracts(float noundef %a, float noundef %b, float noundef %c) {
  %m = fmul contract float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}
define float @tgt.value.contract_subtracts(float noundef %a, float noundef %b, float noundef %c) {
  %m = fmul contract float %a, %b
  %r = fsub contract float %m, %c
  ret float %r
}

define float @src.agree.contract_after_memory(float noundef %a, float noundef %b, float noundef %c) {
  %p = alloca float
  %m = fmul contract float %a, %b
  store float %m, ptr %p
  %l = load float, ptr %p
  %r = fsub contract float %c, %l
  ret float %r
}
define float @tgt.agree.contract_after_memory(float noundef %a, float noundef %b, float noundef %c) {
  %m = fmul contract float %a, %b
  %r = fsub contract float %c, %m
  ret float %r
}

define float @src.value.contract_gained(float noundef %a, float noundef %b, float noundef %c) {
  %m = fmul float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}
define float @tgt.value.contract_gained(float noundef %a, float noundef %b, float noundef %c) {
  %m = fmul contract float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}

define float @src.value.contract_reassociated(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd contract float %a, %b
  %r = fadd contract float %s, %c
  ret float %r
}
define float @tgt.value.contract_reassociated(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd contract float %b, %c
  %r = fadd contract float %a, %s
  ret float %r
}

define float @src.agree.arcp_reciprocal(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv arcp float %a, 3.0
  ret float %r
}
define float @tgt.agree.arcp_reciprocal(float noundef %a, float noundef %b, float noundef %c) {
  %r = fmul arcp float %a, 0x3FD5555560000000
  ret float %r
}

define float @src.value.arcp_other_factor(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv arcp float %a, 3.0
  ret float %r
}
define float @tgt.value.arcp_other_factor(float noundef %a, float noundef %b, float noundef %c) {
  %r = fmul arcp float %a, 3.0
  ret float %r
}

define float @src.value.arcp_on_a_sum(float noundef %a, float noundef %b, float noundef %c) {
  %r = fadd arcp float %a, %b
  ret float %r
}
define float @tgt.value.arcp_on_a_sum(float noundef %a, float noundef %b, float noundef %c) {
  %r = fsub arcp float %a, %b
  ret float %r
}

define float @src.value.arcp_gained(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv float %a, %b
  ret float %r
}
define float @tgt.value.arcp_gained(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv arcp float %a, %b
  ret float %r
}

define float @src.value.afn_gained(float noundef %a, float noundef %b, float noundef %c) {
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}
define float @tgt.value.afn_gained(float noundef %a, float noundef %b, float noundef %c) {
  %r = call afn float @llvm.sqrt.f32(float %a)
  ret float %r
}

define float @src.agree.afn_dropped(float noundef %a, float noundef %b, float noundef %c) {
  %r = call afn float @llvm.sqrt.f32(float %a)
  ret float %r
}
define float @tgt.agree.afn_dropped(float noundef %a, float noundef %b, float noundef %c) {
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}

define float @src.value.afn_on_a_product(float noundef %a, float noundef %b, float noundef %c) {
  %r = fmul afn float %a, %b
  ret float %r
}
define float @tgt.value.afn_on_a_product(float noundef %a, float noundef %b, float noundef %c) {
  %r = fadd afn float %a, %b
  ret float %r
}

define float @src.value.reassoc_gained(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd float %a, %b
  %r = fsub float %s, %b
  ret float %r
}
define float @tgt.value.reassoc_gained(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd reassoc float %a, %b
  %r = fsub reassoc float %s, %b
  ret float %r
}

define float @src.value.reassoc_on_one(float noundef %a, float noundef %b, float noundef %c) {
  %s = fmul float %a, %b
  %r = fmul reassoc float %s, %c
  ret float %r
}
define float @tgt.value.reassoc_on_one(float noundef %a, float noundef %b, float noundef %c) {
  %s = fmul float %b, %c
  %r = fmul float %a, %s
  ret float %r
}

define float @src.agree.reassoc_on_both(float noundef %a, float noundef %b, float noundef %c) {
  %s = fmul reassoc float %a, %b
  %r = fmul reassoc float %s, %c
  ret float %r
}
define float @tgt.agree.reassoc_on_both(float noundef %a, float noundef %b, float noundef %c) {
  %s = fmul reassoc float %b, %c
  %r = fmul reassoc float %a, %s
  ret float %r
}

define float @src.value.reassoc_gained_by_a_reduction(float noundef %a, <2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float %a, <2 x float> %v)
  ret float %r
}
define float @tgt.value.reassoc_gained_by_a_reduction(float noundef %a, <2 x float> noundef %v) {
  %r = call reassoc float @llvm.vector.reduce.fadd.v2f32(float %a, <2 x float> %v)
  ret float %r
}

define float @src.agree.fpmath_reciprocal(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv float %a, 3.0, !fpmath !0
  ret float %r
}
define float @tgt.agree.fpmath_reciprocal(float noundef %a, float noundef %b, float noundef %c) {
  %r = fmul float %a, 0x3FD5555560000000
  ret float %r
}

define float @src.value.fpmath_loosened(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv float %a, 3.0, !fpmath !0
  ret float %r
}
define float @tgt.value.fpmath_loosened(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv float %a, 3.0, !fpmath !1
  ret float %r
}

define float @src.value.fpmath_gained(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv float %a, %b
  ret float %r
}
define float @tgt.value.fpmath_gained(float noundef %a, float noundef %b, float noundef %c) {
  %r = fdiv float %a, %b, !fpmath !0
  ret float %r
}
