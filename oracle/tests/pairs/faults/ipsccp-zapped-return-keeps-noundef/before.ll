; KIND: new-ub
; after.ll is LLVM 16's output for -passes=ipsccp. Model-labelled: entry(5) returns 7 before. After,
; @record returns undef while the function and the call keep noundef on the result, which is
; undefined behaviour (LangRef 'noundef').

@last = global i32 0

define internal noundef i32 @record(i32 %x) {
  store i32 %x, i32* @last
  ret i32 7
}

define i32 @entry(i32 %x) {
  %r = call noundef i32 @record(i32 %x)
  ret i32 %r
}
