; RUN: -passes=ipconstprop
; Only a replaced pointer changes attributes: its own, and what the function may do to other memory.
@cell = global i8 0

define internal void @pointer(ptr noalias initializes((0, 1)) %p, i8 %v) memory(read, argmem: readwrite) {
  store i8 %v, ptr %p
  ret void
}

define internal void @number(ptr %p, i8 %v) memory(argmem: write) {
  store i8 %v, ptr %p
  ret void
}

define void @entry(ptr noundef %p, i8 noundef %v) {
  call void @pointer(ptr noalias initializes((0, 1)) @cell, i8 %v)
  call void @number(ptr %p, i8 1)
  ret void
}

; EXPECT:
; refused: ipconstprop: @pointer: parameter 1: the calls do not all pass one constant by value
; refused: ipconstprop: @number: parameter 0: the calls do not all pass one constant by value
; applied: ipconstprop: @pointer: parameter 0 is always @cell
; applied: ipconstprop: @number: parameter 1 is always 1
; @cell = global i8 0
;
; define internal void @pointer(ptr %p, i8 %v) #0 {
;   store i8 %v, ptr @cell, align 1
;   ret void
; }
;
; define internal void @number(ptr %p, i8 %v) #1 {
;   store i8 1, ptr %p, align 1
;   ret void
; }
;
; define void @entry(ptr noundef %p, i8 noundef %v) {
;   call void @pointer(ptr @cell, i8 %v)
;   call void @number(ptr %p, i8 1)
;   ret void
; }
;
; attributes #0 = { memory(readwrite, inaccessiblemem: read, errnomem: read, target_mem0: read, target_mem1: read) }
; attributes #1 = { memory(argmem: write) }
