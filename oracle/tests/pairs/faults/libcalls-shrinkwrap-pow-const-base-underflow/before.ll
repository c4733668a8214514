; KIND: errno
; after.ll is LLVM 22's output for -passes=libcalls-shrinkwrap. Model-labelled: f(-2000.0): pow(2.0,
; -2000.0) underflows to zero and sets errno to ERANGE, so f returns 34. The new guard is only y >
; 127, so the call is skipped and f returns 0.

target triple = "x86_64-unknown-linux-gnu"

declare double @pow(double, double)
declare i32* @__errno_location()

define i32 @f(double %y) {
entry:
  %ep = call i32* @__errno_location()
  store i32 0, i32* %ep
  %unused = call double @pow(double 2.0, double %y)
  %e = load i32, i32* %ep
  ret i32 %e
}
