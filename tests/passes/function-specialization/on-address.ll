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

; EXPECT:
; applied: function-specialization: @set: specialized as @set.specialized.1 for %p = @cell (forced)
; @cell = global i32 1
;
; define void @set(ptr %p, i32 %v) #0 {
;   store i32 %v, ptr %p, align 4
;   ret void
; }
;
; define void @entry(i32 %v) {
;   call void @set.specialized.1(ptr @cell, i32 %v) #1
;   ret void
; }
;
; define internal void @set.specialized.1(ptr %p, i32 %v) #1 {
;   store i32 %v, ptr @cell, align 4
;   ret void
; }
;
; attributes #0 = { memory(argmem: write) }
; attributes #1 = { memory(write, inaccessiblemem: none, errnomem: none, target_mem0: none, target_mem1: none) }
