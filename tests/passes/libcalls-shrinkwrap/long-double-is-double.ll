; RUN: -passes=libcalls-shrinkwrap
; The bounds follow the format of the argument, not the name.

declare double @expl(double)

define void @use_expl(double noundef %x) {
  %unused = call double @expl(double %x)
  ret void
}
