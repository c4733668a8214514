; RUN: -passes=function-specialization
; The two functions are alike, but the second pays for the clone of the first.
define i32 @first(i32 %k, i32 %x) {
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

define i32 @second(i32 %k, i32 %x) {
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
  %a = call i32 @first(i32 3, i32 %x)
  %b = call i32 @second(i32 3, i32 %a)
  ret i32 %b
}

; EXPECT:
; refused: function-specialization: @second: not specialized for %k = 3: bonus 40 does not exceed cost 70
; applied: function-specialization: @first: specialized as @first.specialized.1 for %k = 3 (gain 5)
; refused: function-specialization: @second: not specialized for %k = 3: bonus 40 does not exceed cost 70
; define i32 @first(i32 %k, i32 %x) {
; entry:
;   br label %loop
;
; loop:
;   %again = phi i1 [ true, %entry ], [ false, %loop ]
;   %acc = phi i32 [ %x, %entry ], [ %x0, %loop ]
;   %x0 = sdiv i32 %acc, %k
;   br i1 %again, label %loop, label %done
;
; done:
;   ret i32 %x0
; }
;
; define i32 @second(i32 %k, i32 %x) {
; entry:
;   br label %loop
;
; loop:
;   %again = phi i1 [ true, %entry ], [ false, %loop ]
;   %acc = phi i32 [ %x, %entry ], [ %x0, %loop ]
;   %x0 = sdiv i32 %acc, %k
;   br i1 %again, label %loop, label %done
;
; done:
;   ret i32 %x0
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @first.specialized.1(i32 3, i32 %x)
;   %b = call i32 @second(i32 3, i32 %a)
;   ret i32 %b
; }
;
; define internal i32 @first.specialized.1(i32 %k, i32 %x) {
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
