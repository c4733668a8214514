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

; EXPECT:
; applied: ipsccp: @set: arguments replaced by constants: 1
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; @cell = global i32 1
;
; define internal void @set(ptr %p, i32 %v) #0 {
;   store i32 %v, ptr @cell, align 4
;   ret void
; }
;
; define void @entry(i32 %v) {
;   call void @set(ptr @cell, i32 %v) #0
;   ret void
; }
;
; attributes #0 = { memory(write, inaccessiblemem: none, errnomem: none, target_mem0: none, target_mem1: none) }
