; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-recursive-call-not-revisited
; The 7 reaches %a only on the second recursive call.
@seen = global i32 -1

define internal void @shift(i32 %n, i32 %a, i32 %b) {
start:
  store i32 %a, ptr @seen
  %m = sub i32 %n, 1
  %stop = icmp slt i32 %m, 0
  br i1 %stop, label %done, label %again
again:
  call void @shift(i32 %m, i32 %b, i32 7)
  br label %done
done:
  ret void
}

define void @entry(i2 %rounds) {
  %n = zext i2 %rounds to i32
  call void @shift(i32 %n, i32 0, i32 0)
  ret void
}

; EXPECT:
; applied: ipsccp: @shift: instructions given flags: 1
; applied: ipsccp: @shift: recorded what its parameters or its result can be
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; @seen = global i32 -1
;
; define internal void @shift(i32 range(i32 0, 4) %n, i32 range(i32 0, 8) %a, i32 range(i32 0, 8) %b) {
; start:
;   store i32 %a, ptr @seen, align 4
;   %m = sub nsw i32 %n, 1
;   %stop = icmp slt i32 %m, 0
;   br i1 %stop, label %done, label %again
;
; again:
;   call void @shift(i32 %m, i32 %b, i32 7)
;   br label %done
;
; done:
;   ret void
; }
;
; define void @entry(i2 %rounds) {
;   %n = zext i2 %rounds to i32
;   call void @shift(i32 %n, i32 0, i32 0)
;   ret void
; }
