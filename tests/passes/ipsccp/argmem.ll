; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-argmem-kept
; The function and its call must both allow the global that took the argument's place.
@cell = global i32 1

define internal void @set(ptr %p, i32 %v) memory(argmem: write) {
  store i32 %v, ptr %p
  ret void
}

define void @entry(i32 %v) {
  call void @set(ptr @cell, i32 %v) memory(argmem: write)
  ret void
}
