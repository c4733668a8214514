; RUN: -passes=ipsccp
; CATCHES: ipsccp-load-ignores-byte-order, ipsccp-weak-constant-loaded
target datalayout = "E"

@record = constant { i8, [2 x i16], ptr } { i8 1, [2 x i16] [i16 258, i16 772], ptr @text }
@text = constant [4 x i8] c"abc\00"
@replaceable = weak constant i32 5

define i32 @across_elements() {
  %p = getelementptr i8, ptr @record, i64 2
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

define i8 @through_a_pointer() {
  %field = getelementptr { i8, [2 x i16], ptr }, ptr @record, i64 0, i32 2
  %s = load ptr, ptr %field
  %second = getelementptr i8, ptr %s, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}

define i8 @volatile() {
  %r = load volatile i8, ptr @text
  ret i8 %r
}

define i32 @weak() {
  %r = load i32, ptr @replaceable
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @across_elements: instructions removed: 2
; applied: ipsccp: @through_a_pointer: instructions removed: 4
; target datalayout = "E"
;
; @record = constant { i8, [2 x i16], ptr } { i8 1, [2 x i16] [i16 258, i16 772], ptr @text }
; @text = constant [4 x i8] c"abc\00"
; @replaceable = weak constant i32 5
;
; define i32 @across_elements() {
;   ret i32 16909060
; }
;
; define i8 @through_a_pointer() {
;   ret i8 98
; }
;
; define i8 @volatile() {
;   %r = load volatile i8, ptr @text, align 1
;   ret i8 %r
; }
;
; define i32 @weak() {
;   %r = load i32, ptr @replaceable, align 4
;   ret i32 %r
; }
