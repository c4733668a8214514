; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-endless-call-removed
; Both results are constant, but only the call that promises to return can go.
define internal i32 @wait(i32 %x) memory(none) nounwind {
start:
  br label %spin
spin:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %spin, label %done
done:
  ret i32 1
}

define internal i32 @two(i32 %x) memory(none) nounwind willreturn {
  ret i32 2
}

define i32 @entry(i32 %x) {
  %a = call i32 @wait(i32 %x)
  %b = call i32 @two(i32 %x)
  %r = add i32 %a, %b
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @entry: other values replaced by constants: 1, instructions removed: 2
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; applied: ipsccp: @wait: returns poison: every call was replaced by its constant result
; applied: ipsccp: @two: returns poison: every call was replaced by its constant result
; define internal i32 @wait(i32 %x) #0 {
; start:
;   br label %spin
;
; spin:
;   %zero = icmp eq i32 %x, 0
;   br i1 %zero, label %spin, label %done
;
; done:
;   ret i32 poison
; }
;
; define internal i32 @two(i32 %x) #1 {
;   ret i32 poison
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @wait(i32 %x)
;   ret i32 3
; }
;
; attributes #0 = { nounwind memory(none) }
; attributes #1 = { nounwind willreturn memory(none) }
