; KIND: value
; after.ll is LLVM 22's output for -passes=libcalls-shrinkwrap. Model-labelled: f(1.0): the module's
; own internal function named log increments @entries, so f returns 1. The pass takes it for the C
; library's log and calls it only when x <= 0, so f returns 0; a function with internal linkage is
; not the library function.

target triple = "x86_64-unknown-linux-gnu"

@entries = global i32 0

; A private logging function; it has nothing to do with logarithms.
define internal double @log(double %v) {
entry:
  %n = load i32, i32* @entries
  %n1 = add i32 %n, 1
  store i32 %n1, i32* @entries
  ret double %v
}

define i32 @f(double %x) {
entry:
  store i32 0, i32* @entries
  %unused = call double @log(double %x)
  %n = load i32, i32* @entries
  ret i32 %n
}
