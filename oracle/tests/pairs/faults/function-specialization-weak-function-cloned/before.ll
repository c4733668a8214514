; KIND: events
; after.ll is LLVM 22's output for -passes=ipsccp<func-spec> -force-specialization -funcspec-for-
; literal-constant. Model-labelled: @hook is weak, so the linker may choose another definition
; (LangRef 'Linkage Types'). Before, entry() returns whatever the chosen @hook returns for 4; after,
; it calls an internal clone and always returns 5. The difference shows only when @hook is
; overridden.

define weak i32 @hook(i32 %k) {
  %r = add i32 %k, 1
  ret i32 %r
}

define i32 @entry() {
  %r = call i32 @hook(i32 4)
  ret i32 %r
}
