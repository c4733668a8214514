; RUN: opt -S -passes=memcpyopt
; RELEASES: 16 19 22
; KIND: events
; CAUSE: A volatile memset is deleted when a memcpy overwrites its bytes.
; FOUND: fuzz against the pass

define void @entry(ptr noalias %to, ptr noalias %from) {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 16, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
