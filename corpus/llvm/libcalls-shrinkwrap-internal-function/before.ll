; RUN: opt -S -passes=libcalls-shrinkwrap
; RELEASES: 11 13 14 15 16 19 22
; KIND: memory
; CAUSE: A function with internal linkage and the name of a libm function is taken for the library's, so its calls, with all their effects, are mostly skipped.
; FOUND: fuzz against the pass

@g2 = global i64 0

define internal double @log2(double %a0) {
b0:
  store i64 0, i64* @g2, align 8
  ret double 0.000000e+00
}

define void @entry() {
b0:
  %v0 = call double @log2(double 7.000000e+00)
  ret void
}
