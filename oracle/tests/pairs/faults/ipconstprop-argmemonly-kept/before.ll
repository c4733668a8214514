; KIND: new-ub
; after.ll is LLVM 11's output for -ipconstprop. Model-labelled: entry(5) returns 5 before. After,
; @put stores to @cell directly but is still argmemonly; LangRef 'memory(...)' allows only accesses
; based on pointer arguments, so the store is undefined behaviour.

@cell = global i32 0

define internal void @put(i32* %p, i32 %v) argmemonly nounwind {
  store i32 %v, i32* %p
  ret void
}

define i32 @entry(i32 %x) {
  store i32 1, i32* @cell
  call void @put(i32* @cell, i32 %x)
  %r = load i32, i32* @cell
  ret i32 %r
}
