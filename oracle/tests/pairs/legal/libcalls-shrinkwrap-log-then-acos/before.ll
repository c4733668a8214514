; after.ll is LLVM 22's output for -passes=libcalls-shrinkwrap. Model-labelled: Two unused calls get
; separate guards (x <= 0 for log, y outside [-1, 1] for acos). Each still runs whenever it would
; set errno, in the same order, so the last error still wins; NaN skips the calls and sets nothing.

target triple = "x86_64-unknown-linux-gnu"

declare double @log(double noundef)
declare double @acos(double noundef)
declare i32* @__errno_location()

define i32 @f(double noundef %x, double noundef %y) {
entry:
  %ep = call i32* @__errno_location()
  store i32 0, i32* %ep
  %u1 = call double @log(double %x)
  %u2 = call double @acos(double %y)
  %e = load i32, i32* %ep
  ret i32 %e
}
