; RUN: -passes=ipsccp<no-func-spec>
; Every call passes 4, so the test of %by and the block behind it go.
define internal i32 @scale(i32 %x, i32 %by) {
entry:
  %off = icmp eq i32 %by, 0
  br i1 %off, label %skip, label %on
on:
  %r = mul i32 %x, %by
  br label %done
skip:
  br label %done
done:
  %v = phi i32 [ %r, %on ], [ 0, %skip ]
  ret i32 %v
}

define internal i32 @never(i32 %x) {
  %r = call i32 @scale(i32 %x, i32 0)
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call i32 @scale(i32 %x, i32 4)
  %b = call i32 @scale(i32 %a, i32 4)
  ret i32 %b
}

; EXPECT:
; applied: ipsccp: @scale: arguments replaced by constants: 1, instructions removed: 2, infeasible edges removed: 1, dead blocks removed: 1
; applied: ipsccp: @never: never called; dead blocks removed: 1
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; define internal i32 @scale(i32 %x, i32 %by) {
; entry:
;   br label %on
;
; on:
;   %r = mul i32 %x, 4
;   br label %done
;
; done:
;   ret i32 %r
; }
;
; define internal i32 @never(i32 %x) {
;   unreachable
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @scale(i32 %x, i32 4)
;   %b = call i32 @scale(i32 %a, i32 4)
;   ret i32 %b
; }
