; RUN: -passes=function-specialization
; Each function's size is in its name, and the cost in its remark is five times that.
declare i8 @two(i8, i8)

; Only the load and the `ret` count.
define i8 @size2(i8 %k) {
  %slot = alloca [2 x i8]
  call void @llvm.lifetime.start.p0(ptr %slot)
  %p = getelementptr i8, ptr %slot, i64 1
  %address = ptrtoint ptr %p to i64
  %v = load i8, ptr %p
  %r = freeze i8 %k
  ret i8 %r
}

; A variable offset, an intrinsic, a call with two arguments and a `ret`.
define i8 @size6(i8 %k) {
  %p = getelementptr i8, ptr null, i8 %k
  %bits = call i8 @llvm.ctpop.i8(i8 %k)
  %r = call i8 @two(i8 %bits, i8 %bits)
  ret i8 %r
}

define i8 @entry() {
  %a = call i8 @size2(i8 1)
  %b = call i8 @size6(i8 2)
  %r = xor i8 %a, %b
  ret i8 %r
}

; EXPECT:
; refused: function-specialization: @size2: not specialized for %k = 1: bonus 0 does not exceed cost 10
; refused: function-specialization: @size6: not specialized for %k = 2: bonus 2 does not exceed cost 30
; no change
