; RUN: opt -S -passes=libcalls-shrinkwrap
; RELEASES: 11 13 14 15 16 19 22
; KIND: errno
; CAUSE: The guard for pow with a base converted from an integer tests only for a base that is not positive and for a large exponent, so the ERANGE of an underflow is lost.
; FOUND: fuzz against the pass

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @entry(i8 %base) {
  %converted = uitofp i8 %base to double
  %unused = call double @pow(double %converted, double -1.075000e+03)
  ret void
}

declare double @pow(double, double)
