; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-pole-excluded
; The bound itself is an error.

declare double @log(double)

define void @use_log(double noundef %x) {
  %unused = call double @log(double %x)
  ret void
}

declare float @atanhf(float)

define void @use_atanhf(float noundef %x) {
  %unused = call float @atanhf(float %x)
  ret void
}
