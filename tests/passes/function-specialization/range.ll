; RUN: -passes=function-specialization -force-specialization
; No argument is constant, but the range at the first call decides the test.
define internal i32 @clamp(i32 %x) {
  %large = icmp ugt i32 %x, 1000
  %r = select i1 %large, i32 1000, i32 %x
  ret i32 %r
}

define i32 @entry(i8 %byte, i32 %word) {
  %small = zext i8 %byte to i32
  %a = call i32 @clamp(i32 %small)
  %b = call i32 @clamp(i32 %word)
  %r = add i32 %a, %b
  ret i32 %r
}
