; RUN: -passes=function-specialization
; A cast, a load and a call that reads memory add their own users' bonus to theirs. Other instructions do not.
@three = constant i8 3

declare i8 @reads(i8) memory(read)
declare i8 @pure(i8) memory(none)

; 1 for the load, 1 for the extension and 4 for the division.
define i16 @through_load_and_cast(ptr %p) {
  %v = load i8, ptr %p
  %wide = zext i8 %v to i16
  %r = udiv i16 %wide, 3
  ret i16 %r
}

; 2 for the call and 4 for the division.
define i8 @through_call(i8 %k) {
  %v = call i8 @reads(i8 %k)
  %r = udiv i8 %v, 3
  ret i8 %r
}

; 2 for the call.
define i8 @not_through_pure_call(i8 %k) {
  %v = call i8 @pure(i8 %k)
  %r = udiv i8 %v, 3
  ret i8 %r
}

define i8 @entry() {
  %a = call i16 @through_load_and_cast(ptr @three)
  %b = call i8 @through_call(i8 1)
  %r = call i8 @not_through_pure_call(i8 %b)
  %c = call i8 @not_through_pure_call(i8 2)
  ret i8 %r
}

; EXPECT:
; refused: function-specialization: @through_load_and_cast: not specialized for %p = @three: bonus 6 does not exceed cost 35
; refused: function-specialization: @through_call: not specialized for %k = 1: bonus 6 does not exceed cost 35
; refused: function-specialization: @not_through_pure_call: not specialized for %k = 2: bonus 2 does not exceed cost 35
; no change
