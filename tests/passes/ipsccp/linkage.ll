; RUN: -passes=ipsccp
; CATCHES: ipsccp-weak-result-tracked
; Only the result of an exact definition is known.
define weak i32 @replaceable() {
  ret i32 1
}

define linkonce_odr i32 @equivalent() {
  ret i32 2
}

define i32 @exact() {
  ret i32 4
}

define i32 @entry() {
  %a = call i32 @replaceable()
  %b = call i32 @equivalent()
  %c = call i32 @exact()
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @entry: other values replaced by constants: 1
; refused: ipsccp: @replaceable: result not tracked: the linker may choose another definition
; refused: ipsccp: @equivalent: result not tracked: the linker may choose another definition
; define weak i32 @replaceable() {
;   ret i32 1
; }
;
; define linkonce_odr i32 @equivalent() {
;   ret i32 2
; }
;
; define i32 @exact() {
;   ret i32 4
; }
;
; define i32 @entry() {
;   %a = call i32 @replaceable()
;   %b = call i32 @equivalent()
;   %c = call i32 @exact()
;   %ab = add i32 %a, %b
;   %r = add i32 %ab, 4
;   ret i32 %r
; }
