; RUN: -passes=ipsccp -func-specialization-avg-iters-cost=5
; With five iterations a loop, the use in the inner loop gives only 25.
define internal i32 @nest(i32 %k, i32 %x) {
entry:
  br label %outer
outer:
  %outer_again = phi i1 [ true, %entry ], [ false, %latch ]
  %out = phi i32 [ %x, %entry ], [ %v, %latch ]
  br label %inner
inner:
  %inner_again = phi i1 [ true, %outer ], [ false, %inner ]
  %in = phi i32 [ %out, %outer ], [ %next, %inner ]
  %next = add i32 %in, 1
  %v = mul i32 %in, %k
  br i1 %inner_again, label %inner, label %latch
latch:
  br i1 %outer_again, label %outer, label %done
done:
  ret i32 %v
}

define i32 @entry(i32 %x) {
  %a = call i32 @nest(i32 3, i32 %x)
  %b = call i32 @nest(i32 5, i32 %a)
  ret i32 %b
}

; EXPECT:
; refused: function-specialization: @nest: not specialized for %k = 3: bonus 25 does not exceed cost 35
; refused: function-specialization: @nest: not specialized for %k = 5: bonus 25 does not exceed cost 35
; applied: ipsccp: @nest: recorded what its parameters or its result can be
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; define internal i32 @nest(i32 range(i32 3, 6) %k, i32 %x) {
; entry:
;   br label %outer
;
; outer:
;   %outer_again = phi i1 [ true, %entry ], [ false, %latch ]
;   %out = phi i32 [ %x, %entry ], [ %v, %latch ]
;   br label %inner
;
; inner:
;   %inner_again = phi i1 [ true, %outer ], [ false, %inner ]
;   %in = phi i32 [ %out, %outer ], [ %next, %inner ]
;   %next = add i32 %in, 1
;   %v = mul i32 %in, %k
;   br i1 %inner_again, label %inner, label %latch
;
; latch:
;   br i1 %outer_again, label %outer, label %done
;
; done:
;   ret i32 %v
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @nest(i32 3, i32 %x)
;   %b = call i32 @nest(i32 5, i32 %a)
;   ret i32 %b
; }
