; RUN: opt -S -passes=libcalls-shrinkwrap
; RELEASES: 11 13 14 15 16 19 22
; KIND: errno
; CAUSE: Where long double is double, expl and its kin are still guarded with the bounds of x86_fp80, so the ERANGE of an overflow is lost.
; FOUND: fuzz against the pass

target datalayout = "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mips-unknown-linux-gnu"

define void @entry() {
b0:
  %v0 = call double @expl(double 7.100000e+02)
  ret void
}

declare double @expl(double)
