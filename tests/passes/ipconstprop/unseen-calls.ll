; RUN: -passes=ipconstprop
; CATCHES: ipconstprop-visible-function
; CATCHES: ipconstprop-address-taken
define i32 @visible(i32 %k) {
  %r = add i32 %k, 1
  ret i32 %r
}

define internal i32 @taken(i32 %k) {
  %r = add i32 %k, 2
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call i32 @visible(i32 1)
  %b = call i32 @taken(i32 2)
  %pointer = select i1 true, ptr @taken, ptr null
  %c = call i32 %pointer(i32 %x)
  ret i32 %c
}

; EXPECT:
; refused: ipconstprop: @visible: its parameters: other modules may call it
; refused: ipconstprop: @taken: its parameters: its address is taken
; refused: ipconstprop: @visible: its result: it is not always one constant or one parameter
; refused: ipconstprop: @taken: its result: it is not always one constant or one parameter
; no change
