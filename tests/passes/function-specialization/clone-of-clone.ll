; RUN: -passes=function-specialization -force-specialization
; The second argument becomes constant only once @double has been specialized.
define i32 @double(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @mix(i32 %a, i32 %b, i32 %x) {
  %scaled = mul i32 %x, %a
  %r = xor i32 %scaled, %b
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %six = call i32 @double(i32 3)
  %first = call i32 @mix(i32 5, i32 %six, i32 %x)
  %r = call i32 @mix(i32 5, i32 %x, i32 %first)
  ret i32 %r
}
