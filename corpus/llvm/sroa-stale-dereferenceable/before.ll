; RUN: opt -S -passes=sroa
; RELEASES: 11 13 14 15 16 19 22
; KIND: new-ub
; CAUSE: A 16-byte slot shrinks to the 9 bytes that are used, and a memmove keeps dereferenceable(16) on it.
; FOUND: fuzz against default<O2>

define i64 @entry() {
  %slot = alloca { i64, i64 }
  %next = getelementptr i8, ptr %slot, i64 1
  call void @llvm.memmove.p0.p0.i32(ptr %next, ptr dereferenceable(16) %slot, i32 3, i1 false)
  %r = load i64, ptr %next, align 1
  ret i64 %r
}

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
