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

; EXPECT:
; refused: libcalls-shrinkwrap: @used: a call of sqrt: its result is used
; refused: libcalls-shrinkwrap: @musttail: a call of sqrt: the call is musttail
; refused: libcalls-shrinkwrap: @optsize: a call of sqrt: the function is optimized for size
; refused: libcalls-shrinkwrap: @nobuiltin: a call of sqrt: the call is nobuiltin
; refused: libcalls-shrinkwrap: @no_builtin_sqrt: a call of sqrt: the call is nobuiltin
; refused: libcalls-shrinkwrap: @strictfp: a call of sqrt: strictfp code may read the exceptions that the call raises
; no change
