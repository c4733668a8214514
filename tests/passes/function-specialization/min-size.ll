; RUN: -passes=function-specialization -funcspec-min-function-size=8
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
; refused: function-specialization: @sum: not specialized for %k = 3: it is under -funcspec-min-function-size
; refused: function-specialization: @sum: not specialized for %k = 5: it is under -funcspec-min-function-size
; no change
