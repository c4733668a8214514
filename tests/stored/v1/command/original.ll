target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare double @sqrt(double)

define double @f(double %x) {
entry:
  %unused = musttail call double @sqrt(double %x)
  ret double undef
}
