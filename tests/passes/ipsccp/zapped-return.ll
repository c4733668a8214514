; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-zapped-return-keeps-noundef
@last = global i32 0

define internal noundef i32 @record(i32 %x, i32 returned %code) {
  store i32 %x, ptr @last
  ret i32 %code
}

define i32 @entry(i32 %x) {
  %r = call noundef i32 @record(i32 %x, i32 returned 7)
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @record: arguments replaced by constants: 1
; applied: ipsccp: @entry: other values replaced by constants: 1
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; applied: ipsccp: @record: returns poison: every call was replaced by its constant result
; @last = global i32 0
;
; define internal i32 @record(i32 %x, i32 %code) {
;   store i32 %x, ptr @last, align 4
;   ret i32 poison
; }
;
; define i32 @entry(i32 %x) {
;   %r = call i32 @record(i32 %x, i32 7)
;   ret i32 7
; }
