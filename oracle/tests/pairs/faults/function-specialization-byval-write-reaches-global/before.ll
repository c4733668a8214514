; KIND: value
; after.ll is LLVM 13's output for -passes=function-specialization -force-function-specialization.
; Model-labelled: entry() returns 1 and leaves @one = 1 before; after, it returns 11 and leaves @one
; = 11. The clone uses @one in place of its byval parameter, so a write meant for the hidden copy
; (LangRef 'byval') changes the global.

@one = global i32 1, align 4
@two = global i32 2, align 4

define internal i32 @bump(i32* byval(i32) align 4 %copy) {
  %v = load i32, i32* %copy
  %n = add i32 %v, 10
  store i32 %n, i32* %copy
  ret i32 %n
}

define i32 @entry() {
  %a = call i32 @bump(i32* byval(i32) align 4 @one)
  %b = call i32 @bump(i32* byval(i32) align 4 @two)
  %r = load i32, i32* @one
  ret i32 %r
}
