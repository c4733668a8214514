; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-result-range-inclusive
define internal i32 @pick(i1 %c) {
  %r = select i1 %c, i32 3, i32 6
  ret i32 %r
}

define i32 @entry(i1 %c) {
  %r = call i32 @pick(i1 %c)
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @pick: recorded what its parameters or its result can be
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; applied: ipsccp: @entry: recorded what its parameters or its result can be
; define internal range(i32 3, 7) i32 @pick(i1 %c) {
;   %r = select i1 %c, i32 3, i32 6
;   ret i32 %r
; }
;
; define range(i32 3, 7) i32 @entry(i1 %c) {
;   %r = call i32 @pick(i1 %c)
;   ret i32 %r
; }
