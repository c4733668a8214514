; RUN: -passes=function-specialization -force-specialization
; Forcing also clones an optnone function, and one whose parameter was used only by dead code.
define i32 @untouched(i32 %k) noinline optnone {
  ret i32 %k
}

define i32 @dead_use(i32 %k) {
  %r = select i1 true, i32 1, i32 %k
  ret i32 %r
}

define i32 @entry() {
  %a = call i32 @untouched(i32 2)
  %b = call i32 @dead_use(i32 3)
  %r = add i32 %a, %b
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @dead_use: instructions removed: 1
; applied: function-specialization: @entry: other values replaced by constants: 1
; applied: function-specialization: @untouched: specialized as @untouched.specialized.1 for %k = 2 (forced)
; applied: function-specialization: @dead_use: specialized as @dead_use.specialized.2 for %k = 3 (forced)
; applied: function-specialization: @entry: other values replaced by constants: 1, instructions removed: 1
; define i32 @untouched(i32 %k) #0 {
;   ret i32 %k
; }
;
; define i32 @dead_use(i32 %k) {
;   ret i32 1
; }
;
; define i32 @entry() {
;   %a = call i32 @untouched.specialized.1(i32 2)
;   %b = call i32 @dead_use.specialized.2(i32 3)
;   ret i32 3
; }
;
; define internal i32 @untouched.specialized.1(i32 %k) #0 {
;   ret i32 2
; }
;
; define internal i32 @dead_use.specialized.2(i32 %k) {
;   ret i32 1
; }
;
; attributes #0 = { noinline optnone }
