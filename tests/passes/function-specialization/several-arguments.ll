; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-first-argument-matched, function-specialization-clone-loses-convention
; One clone for each distinct list of constants.
define internal fastcc i32 @line(i32 %slope, i32 %offset, i32 %x) {
  %scaled = mul i32 %x, %slope
  %r = add i32 %scaled, %offset
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call fastcc i32 @line(i32 3, i32 1, i32 %x)
  %b = call fastcc i32 @line(i32 3, i32 2, i32 %a)
  %c = call fastcc i32 @line(i32 3, i32 1, i32 %b)
  %d = call fastcc i32 @line(i32 5, i32 1, i32 %c)
  ret i32 %d
}
