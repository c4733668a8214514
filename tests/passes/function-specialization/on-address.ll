; RUN: -passes=function-specialization -force-specialization -funcspec-on-address
; CATCHES: function-specialization-clone-keeps-argmem
@cell = global i32 1

define void @set(ptr %p, i32 %v) memory(argmem: write) {
  store i32 %v, ptr %p
  ret void
}

define void @entry(i32 %v) {
  call void @set(ptr @cell, i32 %v) memory(argmem: write)
  ret void
}
