; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-one-ulp
; CATCHES: libcalls-shrinkwrap-and-for-or
; One condition, two conditions, and the infinities.

declare double @sqrt(double)

define void @use_sqrt(double noundef %x) {
  %unused = call double @sqrt(double %x)
  ret void
}

declare float @acosf(float)

define void @use_acosf(float noundef %x) {
  %unused = call float @acosf(float %x)
  ret void
}

declare x86_fp80 @cosl(x86_fp80)

define void @use_cosl(x86_fp80 noundef %x) {
  %unused = call x86_fp80 @cosl(x86_fp80 %x)
  ret void
}
