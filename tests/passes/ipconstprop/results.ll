; RUN: -passes=ipconstprop
; CATCHES: ipconstprop-weak-result
; CATCHES: ipconstprop-first-return
define weak i32 @hook() {
  ret i32 1
}

define internal i32 @either(i1 %c) {
  br i1 %c, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @entry(i1 %c) {
  %a = call i32 @hook()
  %b = call i32 @either(i1 %c)
  %r = add i32 %a, %b
  ret i32 %r
}

; EXPECT:
; refused: ipconstprop: @hook: its result: the linker may choose another definition
; refused: ipconstprop: @either: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @either: its result: it is not always one constant or one parameter
; no change
