; RUN: -passes=ipsccp<no-func-spec>
; `and`, `or` and `not` are taken apart on the edge where that is right, also when written as a `select`.
; A `ret` that keeps its operand is on the edge that says nothing about it.
define i4 @logical_and(i4 noundef %x, i1 noundef %c) {
  %one = icmp eq i4 %x, 1
  %both = select i1 %c, i1 %one, i1 false
  br i1 %both, label %then, label %else
then:
  ret i4 %x
else:
  ret i4 %x
}

define i4 @logical_or(i4 noundef %x, i1 noundef %c) {
  %not_two = icmp ne i4 %x, 2
  %either = select i1 %c, i1 true, i1 %not_two
  br i1 %either, label %then, label %else
then:
  ret i4 %x
else:
  ret i4 %x
}

define i4 @and(i4 noundef %x, i1 noundef %c) {
  %one = icmp eq i4 %x, 1
  %both = and i1 %c, %one
  br i1 %both, label %then, label %else
then:
  ret i4 %x
else:
  ret i4 %x
}

define i4 @not(i4 noundef %x) {
  %three = icmp eq i4 3, %x
  %other = xor i1 %three, true
  br i1 %other, label %then, label %else
then:
  ret i4 %x
else:
  ret i4 %x
}

; None of these is a logical operation, so no edge knows %x.
define i4 @plain_select(i4 noundef %x, i1 noundef %c, i1 noundef %d) {
  %one = icmp eq i4 %x, 1
  %not_one = icmp ne i4 %x, 1
  %first = select i1 %c, i1 %one, i1 %d
  br i1 %first, label %then, label %next
then:
  ret i4 %x
next:
  %second = select i1 %d, i1 %c, i1 %not_one
  br i1 %second, label %last, label %else
else:
  ret i4 %x
last:
  %third = xor i1 %not_one, %c
  br i1 %third, label %differ, label %agree
differ:
  ret i4 %x
agree:
  ret i4 0
}

; Only the false edge of `une` means equal.
define float @unordered(float noundef %x) {
  %differs = fcmp une float 2.0, %x
  br i1 %differs, label %then, label %else
then:
  ret float %x
else:
  ret float %x
}

; EXPECT:
; applied: ipsccp: @logical_and: other values replaced by constants: 1
; applied: ipsccp: @logical_or: other values replaced by constants: 1
; applied: ipsccp: @and: other values replaced by constants: 1
; applied: ipsccp: @not: other values replaced by constants: 1
; applied: ipsccp: @unordered: other values replaced by constants: 1
; refused: ipsccp: @logical_and: arguments not tracked: other modules can call it
; refused: ipsccp: @logical_or: arguments not tracked: other modules can call it
; refused: ipsccp: @and: arguments not tracked: other modules can call it
; refused: ipsccp: @not: arguments not tracked: other modules can call it
; refused: ipsccp: @plain_select: arguments not tracked: other modules can call it
; refused: ipsccp: @unordered: arguments not tracked: other modules can call it
; define i4 @logical_and(i4 noundef %x, i1 noundef %c) {
;   %one = icmp eq i4 %x, 1
;   %both = select i1 %c, i1 %one, i1 false
;   br i1 %both, label %then, label %else
;
; then:
;   ret i4 1
;
; else:
;   ret i4 %x
; }
;
; define i4 @logical_or(i4 noundef %x, i1 noundef %c) {
;   %not_two = icmp ne i4 %x, 2
;   %either = select i1 %c, i1 true, i1 %not_two
;   br i1 %either, label %then, label %else
;
; then:
;   ret i4 %x
;
; else:
;   ret i4 2
; }
;
; define i4 @and(i4 noundef %x, i1 noundef %c) {
;   %one = icmp eq i4 %x, 1
;   %both = and i1 %c, %one
;   br i1 %both, label %then, label %else
;
; then:
;   ret i4 1
;
; else:
;   ret i4 %x
; }
;
; define i4 @not(i4 noundef %x) {
;   %three = icmp eq i4 3, %x
;   %other = xor i1 %three, true
;   br i1 %other, label %then, label %else
;
; then:
;   ret i4 %x
;
; else:
;   ret i4 3
; }
;
; define i4 @plain_select(i4 noundef %x, i1 noundef %c, i1 noundef %d) {
;   %one = icmp eq i4 %x, 1
;   %not_one = icmp ne i4 %x, 1
;   %first = select i1 %c, i1 %one, i1 %d
;   br i1 %first, label %then, label %next
;
; then:
;   ret i4 %x
;
; next:
;   %second = select i1 %d, i1 %c, i1 %not_one
;   br i1 %second, label %last, label %else
;
; else:
;   ret i4 %x
;
; last:
;   %third = xor i1 %not_one, %c
;   br i1 %third, label %differ, label %agree
;
; differ:
;   ret i4 %x
;
; agree:
;   ret i4 0
; }
;
; define float @unordered(float noundef %x) {
;   %differs = fcmp une float 2.000000e+00, %x
;   br i1 %differs, label %then, label %else
;
; then:
;   ret float %x
;
; else:
;   ret float 2.000000e+00
; }
