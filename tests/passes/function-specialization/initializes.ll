; RUN: -passes=function-specialization -force-specialization
; The clone no longer writes through %p, so neither it nor its call may say that it initializes %p.
@cell = global i32 1

define void @set(ptr initializes((0, 4)) %p, i32 %v) {
  store i32 %v, ptr %p
  ret void
}

define void @entry(i32 noundef %v) {
  call void @set(ptr initializes((0, 4)) @cell, i32 %v)
  ret void
}

; EXPECT:
; applied: function-specialization: @set: specialized as @set.specialized.1 for %p = @cell (forced)
; @cell = global i32 1
;
; define void @set(ptr initializes((0, 4)) %p, i32 %v) {
;   store i32 %v, ptr %p, align 4
;   ret void
; }
;
; define void @entry(i32 noundef %v) {
;   call void @set.specialized.1(ptr @cell, i32 %v)
;   ret void
; }
;
; define internal void @set.specialized.1(ptr %p, i32 %v) {
;   store i32 %v, ptr @cell, align 4
;   ret void
; }
