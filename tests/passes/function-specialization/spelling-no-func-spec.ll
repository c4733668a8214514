; RUN: -passes=ipsccp<no-func-spec> -force-specialization
define internal i32 @mul(i32 %k, i32 %x) {
  %r = mul i32 %x, %k
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call i32 @mul(i32 3, i32 %x)
  %b = call i32 @mul(i32 5, i32 %a)
  ret i32 %b
}

; EXPECT:
; applied: ipsccp: @mul: recorded what its parameters or its result can be
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; define internal i32 @mul(i32 range(i32 3, 6) %k, i32 %x) {
;   %r = mul i32 %x, %k
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @mul(i32 3, i32 %x)
;   %b = call i32 @mul(i32 5, i32 %a)
;   ret i32 %b
; }
