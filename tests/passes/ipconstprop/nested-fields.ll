; RUN: -passes=ipconstprop
; Field 0 is found behind the other insertions. Field 1 is changed in part, and a path into it names no whole field.
define internal { i8, { i8, i8 } } @make(i8 %x) {
  %first = insertvalue { i8, { i8, i8 } } zeroinitializer, i8 3, 0
  %inner = insertvalue { i8, { i8, i8 } } %first, i8 %x, 1, 0
  ret { i8, { i8, i8 } } %inner
}

define internal { i8, { i8, i8 } } @keep(i8 %x) {
  %first = insertvalue { i8, { i8, i8 } } { i8 0, { i8, i8 } { i8 4, i8 5 } }, i8 %x, 0
  ret { i8, { i8, i8 } } %first
}

define i8 @entry(i8 noundef %x) {
  %made = call { i8, { i8, i8 } } @make(i8 %x)
  %three = extractvalue { i8, { i8, i8 } } %made, 0
  %changed = extractvalue { i8, { i8, i8 } } %made, 1
  %given = extractvalue { i8, i8 } %changed, 0
  %kept = call { i8, { i8, i8 } } @keep(i8 %x)
  %five = extractvalue { i8, { i8, i8 } } %kept, 1, 1
  %a = add i8 %three, %given
  %r = add i8 %a, %five
  ret i8 %r
}

; EXPECT:
; refused: ipconstprop: @make: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @make: its result: it is not always one constant or one parameter
; refused: ipconstprop: @make: field 1 of its result: it is not always one constant or one parameter
; refused: ipconstprop: @keep: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @keep: its result: it is not always one constant or one parameter
; applied: ipconstprop: @entry: the result of a call is always 3
; define internal { i8, { i8, i8 } } @make(i8 %x) {
;   %first = insertvalue { i8, { i8, i8 } } zeroinitializer, i8 3, 0
;   %inner = insertvalue { i8, { i8, i8 } } %first, i8 %x, 1, 0
;   ret { i8, { i8, i8 } } %inner
; }
;
; define internal { i8, { i8, i8 } } @keep(i8 %x) {
;   %first = insertvalue { i8, { i8, i8 } } { i8 0, { i8, i8 } { i8 4, i8 5 } }, i8 %x, 0
;   ret { i8, { i8, i8 } } %first
; }
;
; define i8 @entry(i8 noundef %x) {
;   %made = call { i8, { i8, i8 } } @make(i8 %x)
;   %changed = extractvalue { i8, { i8, i8 } } %made, 1
;   %given = extractvalue { i8, i8 } %changed, 0
;   %kept = call { i8, { i8, i8 } } @keep(i8 %x)
;   %five = extractvalue { i8, { i8, i8 } } %kept, 1, 1
;   %a = add i8 3, %given
;   %r = add i8 %a, %five
;   ret i8 %r
; }
