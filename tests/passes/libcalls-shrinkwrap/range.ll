; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-exp10f-gap
; CATCHES: libcalls-shrinkwrap-double-bounds
; exp10f underflows from about -44.85 down.

declare float @exp10f(float)

define void @use_exp10f(float noundef %x) {
  %unused = call float @exp10f(float %x)
  ret void
}

declare double @expm1(double)

define void @use_expm1(double noundef %x) {
  %unused = call double @expm1(double %x)
  ret void
}
