; RUN: -passes=function-specialization
; A division in a loop gives a bonus of 40. Eight units of size cost 40.
define internal i32 @sum(i32 %k, i32 %x) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %acc = phi i32 [ %x, %entry ], [ %x0, %loop ]
  %x0 = sdiv i32 %acc, %k
  br i1 %again, label %loop, label %done
done:
  %x1 = xor i32 %x0, 1
  ret i32 %x1
}

define i32 @entry(i32 %x) {
  %a = call i32 @sum(i32 3, i32 %x)
  %b = call i32 @sum(i32 5, i32 %a)
  ret i32 %b
}

; EXPECT:
; refused: function-specialization: @sum: not specialized for %k = 3: bonus 40 does not exceed cost 40
; refused: function-specialization: @sum: not specialized for %k = 5: bonus 40 does not exceed cost 40
; no change
