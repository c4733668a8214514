; RUN: opt -S -passes=pgo-memop-opt
; RELEASES: 11 13 14 15 16 19 22
; KIND: crash
; CAUSE: A value profile with a null operand passes the verifier, and the pass dereferences the operand.
; FOUND: fuzz against the pass

define void @f0(i32 %a0) {
b0:
  call void @llvm.memset.p0i8.i32(i8* null, i8 0, i32 %a0, i1 false), !prof !0
  ret void
}

declare void @llvm.memset.p0i8.i32(i8* nocapture, i8, i32, i1 immarg) #0

attributes #0 = { nofree nounwind willreturn argmemonly writeonly }

!0 = !{!"VP", i32 1, i64 100000, i64 9, i64 90000, i64 -9223372036854775808, i64 3900, null, i64 2440, i64 256, i64 1647}
