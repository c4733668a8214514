; RUN: -passes=ipsccp<no-func-spec>
@a = global i8 0
@b = global i8 0

; One side may be undef, so the whole may be, and the result gets no range.
define i4 @undef_on_one_side(i1 noundef %c, i1 noundef %d, i4 noundef range(i4 0, 3) %x) {
  %perhaps = select i1 %c, i4 %x, i4 undef
  %r = select i1 %d, i4 %perhaps, i4 4
  ret i4 %r
}

define i4 @undef_on_both_sides(i1 noundef %c) {
  %r = select i1 %c, i4 undef, i4 undef
  ret i4 %r
}

; Meeting the same address twice loses nothing.
define ptr @same_twice(i1 noundef %c, i1 noundef %d) {
  %same = select i1 %c, ptr @a, ptr @a
  %r = select i1 %d, ptr %same, ptr @b
  ret ptr %r
}

; An address can stand for undef.
define ptr @address_or_undef(i1 noundef %c) {
  %r = select i1 %c, ptr @a, ptr undef
  ret ptr %r
}

; What only equals a constant has its address, and so is not null, but is not that constant.
define i1 @address_or_constant(ptr noundef %p) {
entry:
  %same = icmp eq ptr %p, @a
  br i1 %same, label %done, label %other
other:
  br label %done
done:
  %q = phi ptr [ %p, %entry ], [ @a, %other ]
  store i8 1, ptr %q
  %r = icmp eq ptr %q, @b
  ret i1 %r
}

; EXPECT:
; applied: ipsccp: @undef_on_both_sides: instructions removed: 1
; applied: ipsccp: @same_twice: instructions removed: 1
; applied: ipsccp: @address_or_undef: instructions removed: 1
; applied: ipsccp: @address_or_constant: instructions removed: 1
; refused: ipsccp: @undef_on_one_side: arguments not tracked: other modules can call it
; refused: ipsccp: @undef_on_both_sides: arguments not tracked: other modules can call it
; refused: ipsccp: @same_twice: arguments not tracked: other modules can call it
; applied: ipsccp: @same_twice: recorded what its parameters or its result can be
; refused: ipsccp: @address_or_undef: arguments not tracked: other modules can call it
; refused: ipsccp: @address_or_constant: arguments not tracked: other modules can call it
; @a = global i8 0
; @b = global i8 0
;
; define i4 @undef_on_one_side(i1 noundef %c, i1 noundef %d, i4 noundef range(i4 0, 3) %x) {
;   %perhaps = select i1 %c, i4 %x, i4 undef
;   %r = select i1 %d, i4 %perhaps, i4 4
;   ret i4 %r
; }
;
; define i4 @undef_on_both_sides(i1 noundef %c) {
;   ret i4 undef
; }
;
; define nonnull ptr @same_twice(i1 noundef %c, i1 noundef %d) {
;   %r = select i1 %d, ptr @a, ptr @b
;   ret ptr %r
; }
;
; define ptr @address_or_undef(i1 noundef %c) {
;   ret ptr @a
; }
;
; define i1 @address_or_constant(ptr noundef %p) {
; entry:
;   %same = icmp eq ptr %p, @a
;   br i1 %same, label %done, label %other
;
; other:
;   br label %done
;
; done:
;   %q = phi ptr [ %p, %entry ], [ @a, %other ]
;   store i8 1, ptr %q, align 1
;   ret i1 false
; }
