; RUN: -passes=ipconstprop
define { i32, i32, i32 } @parts(i32 %x) {
  %square = mul i32 %x, %x
  %a = insertvalue { i32, i32, i32 } { i32 5, i32 undef, i32 undef }, i32 %x, 1
  %b = insertvalue { i32, i32, i32 } %a, i32 %square, 2
  ret { i32, i32, i32 } %b
}

define i32 @entry(i32 %y) {
  %all = call { i32, i32, i32 } @parts(i32 %y)
  %five = extractvalue { i32, i32, i32 } %all, 0
  %same = extractvalue { i32, i32, i32 } %all, 1
  %square = extractvalue { i32, i32, i32 } %all, 2
  %sum = add i32 %five, %same
  %r = add i32 %sum, %square
  ret i32 %r
}

; EXPECT:
; refused: ipconstprop: @parts: its parameters: other modules may call it
; refused: ipconstprop: @parts: its result: it is not always one constant or one parameter
; refused: ipconstprop: @parts: field 2 of its result: it is not always one constant or one parameter
; applied: ipconstprop: @entry: the result of a call is always 5
; applied: ipconstprop: @entry: the result of a call is always an argument of the call
; define { i32, i32, i32 } @parts(i32 %x) {
;   %square = mul i32 %x, %x
;   %a = insertvalue { i32, i32, i32 } { i32 5, i32 undef, i32 undef }, i32 %x, 1
;   %b = insertvalue { i32, i32, i32 } %a, i32 %square, 2
;   ret { i32, i32, i32 } %b
; }
;
; define i32 @entry(i32 %y) {
;   %all = call { i32, i32, i32 } @parts(i32 %y)
;   %square = extractvalue { i32, i32, i32 } %all, 2
;   %sum = add i32 5, %y
;   %r = add i32 %sum, %square
;   ret i32 %r
; }
