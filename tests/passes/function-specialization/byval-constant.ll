; RUN: -passes=function-specialization -force-specialization
; Loading from a copy of a constant is loading from the constant. @changing is written before the load.
@fixed = constant i32 1, align 4
@changing = global i32 2, align 4

define internal i32 @read(ptr byval(i32) align 4 %copy) {
  store i32 9, ptr @changing
  %v = load i32, ptr %copy
  ret i32 %v
}

define i32 @entry() {
  %a = call i32 @read(ptr byval(i32) align 4 @changing)
  %b = call i32 @read(ptr byval(i32) align 4 @fixed)
  %r = add i32 %a, %b
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @read: specialized as @read.specialized.1 for %copy = @fixed (forced)
; applied: function-specialization: @entry: other values replaced by constants: 1
; applied: function-specialization: @read.specialized.1: instructions removed: 1
; @fixed = constant i32 1, align 4
; @changing = global i32 2, align 4
;
; define internal i32 @read(ptr align 4 byval(i32) %copy) {
;   store i32 9, ptr @changing, align 4
;   %v = load i32, ptr %copy, align 4
;   ret i32 %v
; }
;
; define i32 @entry() {
;   %a = call i32 @read(ptr align 4 byval(i32) @changing)
;   %b = call i32 @read.specialized.1(ptr align 4 byval(i32) @fixed)
;   %r = add i32 %a, 1
;   ret i32 %r
; }
;
; define internal i32 @read.specialized.1(ptr align 4 byval(i32) %copy) {
;   store i32 9, ptr @changing, align 4
;   ret i32 1
; }
