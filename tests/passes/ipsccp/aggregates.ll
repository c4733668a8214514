; RUN: -passes=ipsccp<no-func-spec>
; A struct inside a struct is known only whole, and a vector only if every lane is.
define i8 @nested_constant(i8 noundef %x) {
  %open = insertvalue { i8, { i8, i8 } } zeroinitializer, i8 %x, 0
  %inner = insertvalue { i8, { i8, i8 } } %open, i8 5, 1, 1
  %five = extractvalue { i8, { i8, i8 } } %inner, 1, 1
  %zero = extractvalue { i8, { i8, i8 } } %inner, 1, 0
  %r = sub i8 %zero, %five
  ret i8 %r
}

define i8 @nested_whole(i8 noundef %x) {
  %open = insertvalue { i8, { i8, i8 } } zeroinitializer, i8 %x, 1, 0
  %whole = insertvalue { i8, { i8, i8 } } %open, { i8, i8 } { i8 6, i8 7 }, 1
  %lost = extractvalue { i8, { i8, i8 } } %open, 1, 1
  %seven = extractvalue { i8, { i8, i8 } } %whole, 1, 1
  %r = xor i8 %lost, %seven
  ret i8 %r
}

define i8 @array() {
  %array = insertvalue [2 x i8] [i8 1, i8 2], i8 3, 1
  %r = extractvalue [2 x i8] %array, 1
  ret i8 %r
}

define i8 @either_struct(i1 noundef %c) {
  %pair = select i1 %c, { i8, i8 } { i8 1, i8 4 }, { i8, i8 } { i8 2, i8 4 }
  %r = extractvalue { i8, i8 } %pair, 1
  ret i8 %r
}

define <2 x i8> @lanes() {
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>
  ret <2 x i8> %r
}

define <2 x i4> @times_zero(<2 x i4> noundef %v) {
  %zero = mul <2 x i4> %v, zeroinitializer
  %twice = mul <2 x i4> %v, <i4 2, i4 2>
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i4> %zero, <2 x i4> %twice
  ret <2 x i4> %r
}

; EXPECT:
; applied: ipsccp: @nested_constant: instructions removed: 5
; applied: ipsccp: @nested_whole: instructions removed: 2
; applied: ipsccp: @array: instructions removed: 2
; applied: ipsccp: @either_struct: instructions removed: 2
; applied: ipsccp: @lanes: instructions removed: 1
; applied: ipsccp: @times_zero: instructions removed: 1
; refused: ipsccp: @nested_constant: arguments not tracked: other modules can call it
; refused: ipsccp: @nested_whole: arguments not tracked: other modules can call it
; refused: ipsccp: @either_struct: arguments not tracked: other modules can call it
; refused: ipsccp: @times_zero: arguments not tracked: other modules can call it
; define i8 @nested_constant(i8 noundef %x) {
;   ret i8 -5
; }
;
; define i8 @nested_whole(i8 noundef %x) {
;   %open = insertvalue { i8, { i8, i8 } } zeroinitializer, i8 %x, 1, 0
;   %lost = extractvalue { i8, { i8, i8 } } %open, 1, 1
;   %r = xor i8 %lost, 7
;   ret i8 %r
; }
;
; define i8 @array() {
;   ret i8 3
; }
;
; define i8 @either_struct(i1 noundef %c) {
;   ret i8 4
; }
;
; define <2 x i8> @lanes() {
;   ret <2 x i8> <i8 1, i8 4>
; }
;
; define <2 x i4> @times_zero(<2 x i4> noundef %v) {
;   %twice = mul <2 x i4> %v, splat (i4 2)
;   %r = select <2 x i1> <i1 true, i1 false>, <2 x i4> zeroinitializer, <2 x i4> %twice
;   ret <2 x i4> %r
; }
