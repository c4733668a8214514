; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-stack-value-aliased
; The first slot is only read. The second is also written, through %out.
define internal i32 @write_then_read(ptr readonly %in, ptr %out) {
  store i32 9, ptr %out
  %v = load i32, ptr %in
  ret i32 %v
}

define i32 @separate(ptr %out) {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @write_then_read(ptr %slot, ptr %out)
  ret i32 %r
}

define i32 @aliased() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @write_then_read(ptr %slot, ptr %slot)
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @write_then_read: specialized as @write_then_read.specialized.1 for %in pointing to 1 (forced)
; applied: function-specialization: @separate: other values replaced by constants: 1
; applied: function-specialization: @write_then_read.specialized.1: instructions removed: 1
; @specialized.arg.1 = internal unnamed_addr constant i32 1, align 4
;
; define internal i32 @write_then_read(ptr readonly %in, ptr %out) {
;   store i32 9, ptr %out, align 4
;   %v = load i32, ptr %in, align 4
;   ret i32 %v
; }
;
; define i32 @separate(ptr %out) {
;   %slot = alloca i32, align 4
;   store i32 1, ptr %slot, align 4
;   %r = call i32 @write_then_read.specialized.1(ptr @specialized.arg.1, ptr %out)
;   ret i32 1
; }
;
; define i32 @aliased() {
;   %slot = alloca i32, align 4
;   store i32 1, ptr %slot, align 4
;   %r = call i32 @write_then_read(ptr %slot, ptr %slot)
;   ret i32 %r
; }
;
; define internal i32 @write_then_read.specialized.1(ptr readonly %in, ptr %out) {
;   store i32 9, ptr %out, align 4
;   ret i32 1
; }
