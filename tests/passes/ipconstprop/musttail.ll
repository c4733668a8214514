; RUN: -passes=ipconstprop
; CATCHES: ipconstprop-musttail-result
define internal i32 @seven(i32 %x) {
  ret i32 7
}

define i32 @entry(i32 %x) {
  %r = musttail call i32 @seven(i32 %x)
  ret i32 %r
}

; EXPECT:
; refused: ipconstprop: @entry: the result of a call that is musttail or has bundles
; refused: ipconstprop: @seven: parameter 0: the calls do not all pass one constant by value
; no change
