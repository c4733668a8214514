; RUN: -passes=ipconstprop
; Anything refines poison. Undef is refined by a `noundef` argument, but not by a constant with poison in it.
define internal i4 @argument_or_poison(i4 %v, i1 %c) {
  br i1 %c, label %then, label %else
then:
  ret i4 %v
else:
  ret i4 poison
}

define internal i4 @defined_or_undef(i4 noundef %v, i1 %c) {
  br i1 %c, label %then, label %else
then:
  ret i4 %v
else:
  ret i4 undef
}

define internal <2 x i4> @poison_lane_or_undef(i1 %c) {
  br i1 %c, label %then, label %else
then:
  ret <2 x i4> <i4 1, i4 poison>
else:
  ret <2 x i4> undef
}

define <2 x i4> @entry(i4 noundef %x, i1 noundef %c) {
  %a = call i4 @defined_or_undef(i4 %x, i1 %c)
  %b = call i4 @argument_or_poison(i4 %a, i1 %c)
  %v = call <2 x i4> @poison_lane_or_undef(i1 %c)
  %r = insertelement <2 x i4> %v, i4 %b, i32 0
  ret <2 x i4> %r
}

; EXPECT:
; refused: ipconstprop: @argument_or_poison: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @argument_or_poison: parameter 1: the calls do not all pass one constant by value
; refused: ipconstprop: @defined_or_undef: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @defined_or_undef: parameter 1: the calls do not all pass one constant by value
; refused: ipconstprop: @poison_lane_or_undef: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @poison_lane_or_undef: its result: it is not always one constant or one parameter
; applied: ipconstprop: @entry: the result of a call is always an argument of the call
; applied: ipconstprop: @entry: the result of a call is always an argument of the call
; define internal i4 @argument_or_poison(i4 %v, i1 %c) {
;   br i1 %c, label %then, label %else
;
; then:
;   ret i4 %v
;
; else:
;   ret i4 poison
; }
;
; define internal i4 @defined_or_undef(i4 noundef %v, i1 %c) {
;   br i1 %c, label %then, label %else
;
; then:
;   ret i4 %v
;
; else:
;   ret i4 undef
; }
;
; define internal <2 x i4> @poison_lane_or_undef(i1 %c) {
;   br i1 %c, label %then, label %else
;
; then:
;   ret <2 x i4> <i4 1, i4 poison>
;
; else:
;   ret <2 x i4> undef
; }
;
; define <2 x i4> @entry(i4 noundef %x, i1 noundef %c) {
;   %a = call i4 @defined_or_undef(i4 %x, i1 %c)
;   %b = call i4 @argument_or_poison(i4 %x, i1 %c)
;   %v = call <2 x i4> @poison_lane_or_undef(i1 %c)
;   %r = insertelement <2 x i4> %v, i4 %x, i32 0
;   ret <2 x i4> %r
; }
