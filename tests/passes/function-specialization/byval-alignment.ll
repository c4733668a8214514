; RUN: -passes=function-specialization -force-specialization
; The callee's load relies on the alignment of the copy, so only a constant that has it can take the copy's place.
@aligned = constant i32 1, align 4
@unaligned = constant i32 2, align 1

define i32 @read(ptr byval(i32) align 4 %copy) {
  %r = load i32, ptr %copy, align 4
  ret i32 %r
}

define i32 @entry(i1 noundef %c) {
  br i1 %c, label %aligned, label %unaligned
aligned:
  %a = call i32 @read(ptr byval(i32) align 4 @aligned)
  ret i32 %a
unaligned:
  %b = call i32 @read(ptr byval(i32) align 4 @unaligned)
  ret i32 %b
}

; EXPECT:
; applied: function-specialization: @read: specialized as @read.specialized.1 for %copy = @aligned (forced)
; applied: function-specialization: @entry: other values replaced by constants: 1
; applied: function-specialization: @read.specialized.1: instructions removed: 1
; @aligned = constant i32 1, align 4
; @unaligned = constant i32 2, align 1
;
; define i32 @read(ptr align 4 byval(i32) %copy) {
;   %r = load i32, ptr %copy, align 4
;   ret i32 %r
; }
;
; define i32 @entry(i1 noundef %c) {
;   br i1 %c, label %aligned, label %unaligned
;
; aligned:
;   %a = call i32 @read.specialized.1(ptr align 4 byval(i32) @aligned)
;   ret i32 1
;
; unaligned:
;   %b = call i32 @read(ptr align 4 byval(i32) @unaligned)
;   ret i32 %b
; }
;
; define internal i32 @read.specialized.1(ptr align 4 byval(i32) %copy) {
;   ret i32 1
; }
