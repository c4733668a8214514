; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-weak-function-cloned
declare void @barrier() noduplicate

define weak i32 @hook(i32 %k) {
  %r = add i32 %k, 1
  ret i32 %r
}

define i32 @small(i32 %k) optsize {
  ret i32 %k
}

define i32 @synchronizes(i32 %k) {
  call void @barrier()
  ret i32 %k
}

define i32 @entry() {
  %a = call i32 @hook(i32 4)
  %b = call i32 @small(i32 5)
  %c = call i32 @synchronizes(i32 6)
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}

; EXPECT:
; refused: function-specialization: @hook: not specialized for %k = 4: the linker may choose another definition
; refused: function-specialization: @small: not specialized for %k = 5: it is optimized for size
; refused: function-specialization: @synchronizes: not specialized for %k = 6: it has a noduplicate call
; no change
