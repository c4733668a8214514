; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-musttail
; CATCHES: libcalls-shrinkwrap-result-used
declare double @sqrt(double)

define double @used(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}

define double @musttail(double %x) {
  %unused = musttail call double @sqrt(double %x)
  ret double undef
}

define void @optsize(double %x) optsize {
  %unused = call double @sqrt(double %x)
  ret void
}

define void @nobuiltin(double %x) {
  %unused = call double @sqrt(double %x) nobuiltin
  ret void
}

define void @no_builtin_sqrt(double %x) "no-builtin-sqrt" {
  %unused = call double @sqrt(double %x)
  ret void
}

define void @strictfp(double %x) strictfp {
  %unused = call double @sqrt(double %x) strictfp
  ret void
}
