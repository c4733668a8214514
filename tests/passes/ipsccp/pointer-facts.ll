; RUN: -passes=ipsccp<no-func-spec>
; What a comparison says of a pointer decides later tests for equality with the same address, and no others.
@a = global i8 0
@b = global i8 0
@out = global [4 x i1] zeroinitializer

define i1 @not_null(ptr noundef %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %set
set:
  %is_a = icmp eq ptr %p, @a
  store i1 %is_a, ptr @out
  %again = icmp ne ptr null, %p
  ret i1 %again
done:
  ret i1 false
}

define i1 @not_a(ptr noundef %p) {
  %same = icmp eq ptr %p, @a
  br i1 %same, label %done, label %other
other:
  %is_b = icmp eq ptr %p, @b
  store i1 %is_b, ptr @out
  %again = icmp eq ptr %p, @a
  ret i1 %again
done:
  ret i1 true
}

define i1 @equal_to_non_null(ptr noundef %p, ptr noundef nonnull %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %then, label %else
then:
  %known = icmp eq ptr %p, null
  ret i1 %known
else:
  %open = icmp eq ptr %p, null
  ret i1 %open
}

; EXPECT:
; applied: ipsccp: @not_null: instructions removed: 1
; applied: ipsccp: @not_a: instructions removed: 1
; applied: ipsccp: @equal_to_non_null: instructions removed: 1
; refused: ipsccp: @not_null: arguments not tracked: other modules can call it
; refused: ipsccp: @not_a: arguments not tracked: other modules can call it
; refused: ipsccp: @equal_to_non_null: arguments not tracked: other modules can call it
; @a = global i8 0
; @b = global i8 0
; @out = global [4 x i1] zeroinitializer
;
; define i1 @not_null(ptr noundef %p) {
;   %null = icmp eq ptr %p, null
;   br i1 %null, label %done, label %set
;
; set:
;   %is_a = icmp eq ptr %p, @a
;   store i1 %is_a, ptr @out, align 1
;   ret i1 true
;
; done:
;   ret i1 false
; }
;
; define i1 @not_a(ptr noundef %p) {
;   %same = icmp eq ptr %p, @a
;   br i1 %same, label %done, label %other
;
; other:
;   %is_b = icmp eq ptr %p, @b
;   store i1 %is_b, ptr @out, align 1
;   ret i1 false
;
; done:
;   ret i1 true
; }
;
; define i1 @equal_to_non_null(ptr noundef %p, ptr nonnull noundef %q) {
;   %same = icmp eq ptr %p, %q
;   br i1 %same, label %then, label %else
;
; then:
;   ret i1 false
;
; else:
;   %open = icmp eq ptr %p, null
;   ret i1 %open
; }
