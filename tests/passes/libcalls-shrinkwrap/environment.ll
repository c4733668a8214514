; RUN: -passes=libcalls-shrinkwrap
; Only the last call is wrapped: `ieee` is the default environment, and `builtin` overrides `nobuiltin`.
declare double @sqrt(double)
declare double @log(double) nobuiltin

define void @flushes() "denormal-fp-math"="preserve-sign" {
  call double @sqrt(double 1.0)
  ret void
}

define void @calls() {
  call double @sqrt(double 1.0) strictfp
  call double @sqrt(double 1.0) noduplicate
  call double @sqrt(double 1.0) [ "tag"() ]
  call double @log(double 1.0)
  ret void
}

define void @ieee(double noundef %x) "denormal-fp-math"="ieee,ieee" {
  call double @log(double %x) builtin
  ret void
}

; EXPECT:
; refused: libcalls-shrinkwrap: @flushes: a call of sqrt: a guard would take a subnormal argument for zero
; refused: libcalls-shrinkwrap: @calls: a call of sqrt: strictfp code may read the exceptions that the call raises
; refused: libcalls-shrinkwrap: @calls: a call of sqrt: the call is convergent or noduplicate
; refused: libcalls-shrinkwrap: @calls: a call of sqrt: the call has operand bundles
; refused: libcalls-shrinkwrap: @calls: a call of log: the call is nobuiltin
; applied: libcalls-shrinkwrap: @ieee: wrapped a call of log
; declare double @sqrt(double)
;
; declare double @log(double) #0
;
; define void @flushes() #1 {
;   %1 = call double @sqrt(double 1.000000e+00)
;   ret void
; }
;
; define void @calls() {
;   %1 = call double @sqrt(double 1.000000e+00) #2
;   %2 = call double @sqrt(double 1.000000e+00) #3
;   %3 = call double @sqrt(double 1.000000e+00) [ "tag"() ]
;   %4 = call double @log(double 1.000000e+00)
;   ret void
; }
;
; define void @ieee(double noundef %x) #4 {
;   %1 = fcmp ole double %x, 0.000000e+00
;   br i1 %1, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %2 = call double @log(double %x) #5
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; attributes #0 = { nobuiltin }
; attributes #1 = { "denormal-fp-math"="preserve-sign" }
; attributes #2 = { strictfp }
; attributes #3 = { noduplicate }
; attributes #4 = { "denormal-fp-math"="ieee,ieee" }
; attributes #5 = { builtin }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
