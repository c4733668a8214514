; RUN: opt -S -passes=pgo-memop-opt
; RELEASES: 11 13 14 15 16 19 22
; KIND: invalid-ir
; CAUSE: A profiled size of 2^63 passes the size limit as a negative number and is then truncated to the i32 length, so the switch has two cases for 0.
; FOUND: fuzz against the pass

define void @f0(i32 %a0) !prof !0 {
b0:
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* null, i8* null, i32 %a0, i1 false), !prof !1
  ret void
}

declare void @llvm.memcpy.p0i8.p0i8.i32(i8* nocapture, i8* nocapture, i32, i1 immarg) #0

attributes #0 = { nofree nounwind willreturn argmemonly }

!0 = !{!"function_entry_count", i64 200000}
!1 = !{!"VP", i32 1, i64 100000, i64 0, i64 50000, i64 -9223372036854775808, i64 20000}
