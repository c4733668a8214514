; RUN: opt -S -passes=libcalls-shrinkwrap -enable-builtin=exp10f
; RELEASES: 22
; KIND: errno
; CAUSE: The guard for exp10f skips the call from -45 up, but glibc already underflows there and sets ERANGE. C leaves errno on underflow to the library.
; FOUND: fuzz against the pass

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @entry() {
b0:
  %v0 = call float @exp10f(float -4.500000e+01)
  ret void
}

declare float @exp10f(float)
