; RUN: opt -S -passes=libcalls-shrinkwrap < %s
; The result is unused, so all that the call can do is set errno.
define void @f(double noundef %y) {
  %unused = call double @pow(double 2.0, double %y)
  ret void
}

declare double @pow(double, double)
