; RUN: -passes=function-specialization
; The use in the inner loop gives a bonus of 100, against a cost of 35.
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
; applied: function-specialization: @nest: specialized as @nest.specialized.1 for %k = 3 (gain 65)
; applied: function-specialization: @nest: specialized as @nest.specialized.2 for %k = 5 (gain 65)
; applied: function-specialization: @nest: never called; dead blocks removed: 5
; applied: function-specialization: @nest: removed: every call now goes to a clone
; define i32 @entry(i32 %x) {
;   %a = call i32 @nest.specialized.1(i32 3, i32 %x)
;   %b = call i32 @nest.specialized.2(i32 5, i32 %a)
;   ret i32 %b
; }
;
; define internal i32 @nest.specialized.1(i32 %k, i32 %x) {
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
;   %v = mul i32 %in, 3
;   br i1 %inner_again, label %inner, label %latch
;
; latch:
;   br i1 %outer_again, label %outer, label %done
;
; done:
;   ret i32 %v
; }
;
; define internal i32 @nest.specialized.2(i32 %k, i32 %x) {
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
;   %v = mul i32 %in, 5
;   br i1 %inner_again, label %inner, label %latch
;
; latch:
;   br i1 %outer_again, label %outer, label %done
;
; done:
;   ret i32 %v
; }
