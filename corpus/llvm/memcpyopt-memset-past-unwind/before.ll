; RUN: opt -S -passes=memcpyopt
; RELEASES: 16 19 22
; KIND: memory
; CAUSE: Two memsets are merged after a call that touches no memory but may unwind, so the first is lost if it does.
; FOUND: fuzz against the pass

define void @entry(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 8, i1 false)
  call void @may_unwind()
  %rest = getelementptr i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %rest, i8 7, i64 8, i1 false)
  ret void
}

declare void @may_unwind() memory(none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
