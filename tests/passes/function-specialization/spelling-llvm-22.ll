; RUN: -passes=ipsccp<func-spec> -force-function-specialization
; The flags of one generation work with the pass of the other.
define internal i32 @mul(i32 %k, i32 %x) {
  %r = mul i32 %x, %k
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call i32 @mul(i32 3, i32 %x)
  %b = call i32 @mul(i32 5, i32 %a)
  ret i32 %b
}
