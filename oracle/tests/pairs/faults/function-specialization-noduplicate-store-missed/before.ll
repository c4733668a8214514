; KIND: value
; after.ll is LLVM 15's output for -passes=function-specialization -force-function-specialization.
; Model-labelled: entry() returns 20 before and 5 after. The solver skips the noduplicate function
; @set_scale, misses its store of 4.0 and folds the loads of @scale to the initial 1.0.

@scale = internal global double 1.0

define void @set_scale() noduplicate {
  store double 4.0, double* @scale
  ret void
}

define internal i32 @apply(double %x) {
  %s = load double, double* @scale
  %m = fmul double %s, %x
  %r = fptosi double %m to i32
  ret i32 %r
}

define i32 @entry() {
  call void @set_scale()
  %a = call i32 @apply(double 2.0)
  %b = call i32 @apply(double 3.0)
  %r = add i32 %a, %b
  ret i32 %r
}
