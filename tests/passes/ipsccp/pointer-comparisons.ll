; RUN: -passes=ipsccp
; CATCHES: ipsccp-extern-weak-not-null
@a = global [2 x i32] zeroinitializer
@b = global i32 0
@maybe = extern_weak global i32

define i1 @distinct() {
  %r = icmp eq ptr @a, @b
  ret i1 %r
}

define i1 @ordered() {
  %second = getelementptr [2 x i32], ptr @a, i64 0, i64 1
  %r = icmp ult ptr @a, %second
  ret i1 %r
}

define i1 @one_past_the_end() {
  %end = getelementptr i32, ptr @a, i64 2
  %r = icmp eq ptr %end, @b
  ret i1 %r
}

define i1 @undefined_weak() {
  %r = icmp eq ptr @maybe, null
  ret i1 %r
}

define internal i1 @is_null(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @objects_are_not_null(ptr nonnull %given) {
  %slot = alloca i32
  %x = call i1 @is_null(ptr %slot)
  %y = call i1 @is_null(ptr @b)
  %z = call i1 @is_null(ptr %given)
  %xy = or i1 %x, %y
  %r = or i1 %xy, %z
  ret i1 %r
}

; EXPECT:
; applied: ipsccp: @distinct: instructions removed: 1
; applied: ipsccp: @ordered: instructions removed: 2
; applied: ipsccp: @one_past_the_end: instructions removed: 1
; applied: ipsccp: @is_null: instructions removed: 1
; applied: ipsccp: @objects_are_not_null: other values replaced by constants: 3, instructions removed: 2
; applied: ipsccp: @is_null: recorded what its parameters or its result can be
; refused: ipsccp: @objects_are_not_null: arguments not tracked: other modules can call it
; applied: ipsccp: @is_null: returns poison: every call was replaced by its constant result
; @a = global [2 x i32] zeroinitializer
; @b = global i32 0
; @maybe = extern_weak global i32
;
; define i1 @distinct() {
;   ret i1 false
; }
;
; define i1 @ordered() {
;   ret i1 true
; }
;
; define i1 @one_past_the_end() {
;   %r = icmp eq ptr getelementptr inbounds nuw (i8, ptr @a, i64 8), @b
;   ret i1 %r
; }
;
; define i1 @undefined_weak() {
;   %r = icmp eq ptr @maybe, null
;   ret i1 %r
; }
;
; define internal i1 @is_null(ptr nonnull %p) {
;   ret i1 poison
; }
;
; define i1 @objects_are_not_null(ptr nonnull %given) {
;   %slot = alloca i32, align 4
;   %x = call i1 @is_null(ptr %slot)
;   %y = call i1 @is_null(ptr @b)
;   %z = call i1 @is_null(ptr %given)
;   ret i1 false
; }
