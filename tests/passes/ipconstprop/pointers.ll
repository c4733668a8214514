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
