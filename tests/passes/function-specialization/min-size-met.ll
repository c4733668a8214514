; RUN: -passes=function-specialization -funcspec-min-function-size=7
; The function has exactly the least size.
define internal i32 @sum(i32 %k, i32 %x) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %acc = phi i32 [ %x, %entry ], [ %x0, %loop ]
  %x0 = sdiv i32 %acc, %k
  br i1 %again, label %loop, label %done
done:
  ret i32 %x0
}

define i32 @entry(i32 %x) {
  %a = call i32 @sum(i32 3, i32 %x)
  %b = call i32 @sum(i32 5, i32 %a)
  ret i32 %b
}

; EXPECT:
; applied: function-specialization: @sum: specialized as @sum.specialized.1 for %k = 3 (gain 5)
; applied: function-specialization: @sum: specialized as @sum.specialized.2 for %k = 5 (gain 5)
; applied: function-specialization: @sum: never called; dead blocks removed: 3
; applied: function-specialization: @sum: removed: every call now goes to a clone
; define i32 @entry(i32 %x) {
;   %a = call i32 @sum.specialized.1(i32 3, i32 %x)
;   %b = call i32 @sum.specialized.2(i32 5, i32 %a)
;   ret i32 %b
; }
;
; define internal i32 @sum.specialized.1(i32 %k, i32 %x) {
; entry:
;   br label %loop
;
; loop:
;   %again = phi i1 [ true, %entry ], [ false, %loop ]
;   %acc = phi i32 [ %x, %entry ], [ %x0, %loop ]
;   %x0 = sdiv i32 %acc, 3
;   br i1 %again, label %loop, label %done
;
; done:
;   ret i32 %x0
; }
;
; define internal i32 @sum.specialized.2(i32 %k, i32 %x) {
; entry:
;   br label %loop
;
; loop:
;   %again = phi i1 [ true, %entry ], [ false, %loop ]
;   %acc = phi i32 [ %x, %entry ], [ %x0, %loop ]
;   %x0 = sdiv i32 %acc, 5
;   br i1 %again, label %loop, label %done
;
; done:
;   ret i32 %x0
; }
