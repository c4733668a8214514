; RUN: -passes=ipsccp<no-func-spec>
; The global is undef when its load is first seen, and 2 once the store is. What is computed from it must wait.
@late = internal global i8 undef

define i8 @get() {
  %v = load i8, ptr @late
  %next = add i8 %v, 1
  %frozen = freeze i8 %v
  %least = call i8 @llvm.umin.i8(i8 %v, i8 9)
  %sum = add i8 %next, %frozen
  %r = add i8 %sum, %least
  ret i8 %r
}

define void @set() {
  store i8 2, ptr @late
  ret void
}

; This one stays undef, so in the end it is taken as it is, and both edges are feasible.
@never = internal global i8 undef

define i8 @stays_undef() {
  %v = load i8, ptr @never
  %bit = and i8 %v, 1
  %frozen = freeze i8 %bit
  %small = icmp ult i8 %frozen, 1
  br i1 %small, label %then, label %else
then:
  ret i8 1
else:
  ret i8 2
}

; EXPECT:
; applied: ipsccp: @get: instructions removed: 6
; applied: ipsccp: @stays_undef: instructions removed: 1
; applied: ipsccp: @stays_undef: recorded what its parameters or its result can be
; applied: ipsccp: removed @late and its stores: it only ever holds one value
; applied: ipsccp: removed @never and its stores: it only ever holds one value
; define i8 @get() {
;   ret i8 7
; }
;
; define void @set() {
;   ret void
; }
;
; define range(i8 1, 3) i8 @stays_undef() {
;   %bit = and i8 undef, 1
;   %frozen = freeze i8 %bit
;   %small = icmp ult i8 %frozen, 1
;   br i1 %small, label %then, label %else
;
; then:
;   ret i8 1
;
; else:
;   ret i8 2
; }
;
; declare i8 @llvm.umin.i8(i8, i8) #0
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(none) }
