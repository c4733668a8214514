; RUN: -passes=ipconstprop
; CATCHES: ipconstprop-musttail-result
define internal i32 @seven(i32 %x) {
  ret i32 7
}

define i32 @entry(i32 %x) {
  %r = musttail call i32 @seven(i32 %x)
  ret i32 %r
}
