; RUN: -passes=ipsccp<no-func-spec>
; Bytes that `initializes` names and that are not written through the parameter end up undef. So it
; goes from a parameter that a constant replaces, on the function and on its call, and stays on the other.
@cell = global i32 1

define internal void @set(ptr initializes((0, 4)) %p, ptr initializes((0, 4)) %q, i32 %v) {
  store i32 %v, ptr %p
  store i32 %v, ptr %q
  ret void
}

define void @entry(i32 noundef %v, ptr noundef %q) {
  call void @set(ptr initializes((0, 4)) @cell, ptr initializes((0, 4)) %q, i32 %v)
  ret void
}

; EXPECT:
; applied: ipsccp: @set: arguments replaced by constants: 1
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; @cell = global i32 1
;
; define internal void @set(ptr %p, ptr initializes((0, 4)) %q, i32 %v) {
;   store i32 %v, ptr @cell, align 4
;   store i32 %v, ptr %q, align 4
;   ret void
; }
;
; define void @entry(i32 noundef %v, ptr noundef %q) {
;   call void @set(ptr @cell, ptr initializes((0, 4)) %q, i32 %v)
;   ret void
; }
