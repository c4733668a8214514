; RUN: opt -S -passes=attributor
; RELEASES: 22
; KIND: new-ub
; CAUSE: A load is marked !invariant.load, although the caller writes that memory.
; FOUND: fuzz against the pass

define i32 @get(ptr %p) {
  %field = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %field
  ret i32 %x
}

define i32 @entry(ptr %p) {
  store i64 -1, ptr %p, align 4
  %x = call i32 @get(ptr %p)
  ret i32 %x
}
