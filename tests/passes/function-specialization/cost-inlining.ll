; RUN: -passes=function-specialization -funcspec-max-clones=9
; The two calls through %op give a bonus of 8 by themselves, against a cost of 25. Each adds how far
; the target is under the inliner's threshold: all 325 for @always, 325 - (45 - 35) for @large, and
; nothing for a target whose body is unknown or whose type is another.
declare i8 @declared(i8)

define weak i8 @replaceable(i8 %x) {
  ret i8 %x
}

define internal i8 @large(i8 %x) {
  %a = udiv i8 %x, 3
  %r = udiv i8 %a, 5
  ret i8 %r
}

define internal i8 @always(i8 %x) alwaysinline {
  %a = udiv i8 %x, 3
  %r = udiv i8 %a, 7
  ret i8 %r
}

define internal i16 @other_type(i16 %x) {
  ret i16 %x
}

define internal i8 @twice(ptr %op, i8 %x) {
  %a = call i8 %op(i8 %x)
  %r = call i8 %op(i8 %a)
  ret i8 %r
}

define i8 @entry(i8 noundef %x, i1 noundef %wrong) {
  %a = call i8 @twice(ptr @large, i8 %x)
  %b = call i8 @twice(ptr @always, i8 %x)
  %c = call i8 @twice(ptr @declared, i8 %a)
  %d = call i8 @twice(ptr @replaceable, i8 %b)
  br i1 %wrong, label %mistyped, label %done
mistyped:
  %e = call i8 @twice(ptr @other_type, i8 %x)
  br label %done
done:
  %r = xor i8 %c, %d
  ret i8 %r
}

; EXPECT:
; refused: function-specialization: @twice: not specialized for %op = @declared: bonus 8 does not exceed cost 25
; refused: function-specialization: @twice: not specialized for %op = @replaceable: bonus 8 does not exceed cost 25
; refused: function-specialization: @twice: not specialized for %op = @other_type: bonus 8 does not exceed cost 25
; applied: function-specialization: @twice: specialized as @twice.specialized.1 for %op = @always (gain 633)
; applied: function-specialization: @twice: specialized as @twice.specialized.2 for %op = @large (gain 613)
; refused: function-specialization: @twice: not specialized for %op = @declared: bonus 8 does not exceed cost 75
; refused: function-specialization: @twice: not specialized for %op = @replaceable: bonus 8 does not exceed cost 75
; refused: function-specialization: @twice: not specialized for %op = @other_type: bonus 8 does not exceed cost 75
; declare i8 @declared(i8)
;
; define weak i8 @replaceable(i8 %x) {
;   ret i8 %x
; }
;
; define internal i8 @large(i8 %x) {
;   %a = udiv i8 %x, 3
;   %r = udiv i8 %a, 5
;   ret i8 %r
; }
;
; define internal i8 @always(i8 %x) #0 {
;   %a = udiv i8 %x, 3
;   %r = udiv i8 %a, 7
;   ret i8 %r
; }
;
; define internal i16 @other_type(i16 %x) {
;   ret i16 %x
; }
;
; define internal i8 @twice(ptr %op, i8 %x) {
;   %a = call i8 %op(i8 %x)
;   %r = call i8 %op(i8 %a)
;   ret i8 %r
; }
;
; define i8 @entry(i8 noundef %x, i1 noundef %wrong) {
;   %a = call i8 @twice.specialized.2(ptr @large, i8 %x)
;   %b = call i8 @twice.specialized.1(ptr @always, i8 %x)
;   %c = call i8 @twice(ptr @declared, i8 %a)
;   %d = call i8 @twice(ptr @replaceable, i8 %b)
;   br i1 %wrong, label %mistyped, label %done
;
; mistyped:
;   %e = call i8 @twice(ptr @other_type, i8 %x)
;   br label %done
;
; done:
;   %r = xor i8 %c, %d
;   ret i8 %r
; }
;
; define internal i8 @twice.specialized.1(ptr %op, i8 %x) {
;   %a = call i8 @always(i8 %x)
;   %r = call i8 @always(i8 %a)
;   ret i8 %r
; }
;
; define internal i8 @twice.specialized.2(ptr %op, i8 %x) {
;   %a = call i8 @large(i8 %x)
;   %r = call i8 @large(i8 %a)
;   ret i8 %r
; }
;
; attributes #0 = { alwaysinline }
