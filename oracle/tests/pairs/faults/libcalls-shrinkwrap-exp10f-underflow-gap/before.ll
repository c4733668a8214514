; KIND: errno
; after.ll is LLVM 22's output for -passes=libcalls-shrinkwrap -enable-builtin=exp10f. Model-
; labelled: f(-45.0): glibc sets ERANGE for exp10f(-45.0), so f returns 34. The guard is x < -45 or
; x > 38, which misses floats from -45 to about -44.853, so f returns 0.

target triple = "x86_64-unknown-linux-gnu"

declare float @exp10f(float)
declare i32* @__errno_location()

define i32 @f(float %x) {
entry:
  %ep = call i32* @__errno_location()
  store i32 0, i32* %ep
  %unused = call float @exp10f(float %x)
  %e = load i32, i32* %ep
  ret i32 %e
}
