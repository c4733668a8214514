; RUN: opt -S -passes=instcombine
; RELEASES: 11 13 14 15 16 19 22
; KIND: memory
; CAUSE: A small memcpy becomes an integer load and store, so one poison byte makes its neighbours poison too.
; FOUND: fuzz against default<O2>

@to = global [2 x i8] zeroinitializer
@from = global [2 x i8] zeroinitializer

define void @entry() {
  call void @llvm.memcpy.p0.p0.i32(ptr @to, ptr @from, i32 2, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
