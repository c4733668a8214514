; RUN: -passes=ipconstprop
; CATCHES: ipconstprop-memory-effects-kept
; CATCHES: ipconstprop-byval
@cell = global i32 0

define internal void @put(ptr %p, i32 %v) memory(argmem: write) {
  store i32 %v, ptr %p
  ret void
}

define internal void @scribble(ptr byval(i32) %copy) {
  store i32 -1, ptr %copy
  ret void
}

define void @entry(i32 %x) {
  call void @put(ptr @cell, i32 %x) memory(argmem: write)
  call void @scribble(ptr byval(i32) @cell)
  ret void
}

; EXPECT:
; refused: ipconstprop: @put: parameter 1: the calls do not all pass one constant by value
; refused: ipconstprop: @scribble: parameter 0: the calls do not all pass one constant by value
; applied: ipconstprop: @put: parameter 0 is always @cell
; @cell = global i32 0
;
; define internal void @put(ptr %p, i32 %v) #0 {
;   store i32 %v, ptr @cell, align 4
;   ret void
; }
;
; define internal void @scribble(ptr byval(i32) %copy) {
;   store i32 -1, ptr %copy, align 4
;   ret void
; }
;
; define void @entry(i32 %x) {
;   call void @put(ptr @cell, i32 %x) #0
;   call void @scribble(ptr byval(i32) @cell)
;   ret void
; }
;
; attributes #0 = { memory(write, inaccessiblemem: none, errnomem: none, target_mem0: none, target_mem1: none) }
