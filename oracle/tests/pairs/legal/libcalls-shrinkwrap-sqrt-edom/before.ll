; after.ll is LLVM 22's output for -passes=libcalls-shrinkwrap. Model-labelled: f returns errno
; after an unused sqrt. The call now runs only when x < 0, which is exactly when it sets EDOM; -0.0
; and NaN skip the call and set nothing. The argument is noundef, so the new branch adds no
; undefined behaviour.

target triple = "x86_64-unknown-linux-gnu"

declare double @sqrt(double noundef)
declare i32* @__errno_location()

define i32 @f(double noundef %x) {
entry:
  %ep = call i32* @__errno_location()
  store i32 0, i32* %ep
  %unused = call double @sqrt(double noundef %x)
  %e = load i32, i32* %ep
  ret i32 %e
}
