; after.ll is LLVM 22's output for -passes=libcalls-shrinkwrap. Model-labelled: exp is skipped for x
; in [-745, 709], although its result is subnormal below about -708.4. glibc sets ERANGE there only
; when the result is zero, which needs x below about -745.13, so errno is unchanged.

target triple = "x86_64-unknown-linux-gnu"

declare double @exp(double noundef)
declare i32* @__errno_location()

define i32 @f(double noundef %x) {
entry:
  %ep = call i32* @__errno_location()
  store i32 0, i32* %ep
  %unused = call double @exp(double %x)
  %e = load i32, i32* %ep
  ret i32 %e
}
