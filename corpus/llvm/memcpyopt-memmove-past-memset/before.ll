; RUN: opt -S -passes=memcpyopt
; RELEASES: 22
; KIND: memory
; CAUSE: A memmove within memory that a memset filled is deleted, although its source reaches past the filled bytes.
; FOUND: fuzz against the pass

define void @entry(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  %from = getelementptr i8, ptr %p, i64 5
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %from, i64 16, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
