; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-byval-bound
; The write is to a copy, and must not reach @one.
@one = global i32 1, align 4

define internal i32 @bump(ptr byval(i32) align 4 %copy) {
  %v = load i32, ptr %copy
  %n = add i32 %v, 10
  store i32 %n, ptr %copy
  ret i32 %n
}

define i32 @entry() {
  %r = call i32 @bump(ptr byval(i32) align 4 @one)
  ret i32 %r
}

; EXPECT:
; no change
