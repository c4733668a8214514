; RUN: -passes=pgo-memop-opt
; CATCHES: pgo-memop-opt-volatile-dropped
@buffer = global [256 x i8] zeroinitializer

define void @f(i8 noundef %k) !prof !0 {
  %n = zext i8 %k to i64
  call void @llvm.memset.p0.i64(ptr @buffer, i8 7, i64 %n, i1 true), !prof !1
  ret void
}

!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"VP", i32 1, i64 10000, i64 8, i64 10000}

; EXPECT:
; applied: pgo-memop-opt: @f: optimized memset with count 10000 out of 10000 for 1 versions
; @buffer = global [256 x i8] zeroinitializer
;
; define void @f(i8 noundef %k) !prof !0 {
;   %n = zext i8 %k to i64
;   switch i64 %n, label %MemOP.Default [
;     i64 8, label %MemOP.Case.8
;   ], !prof !1
;
; MemOP.Case.8:
;   call void @llvm.memset.p0.i64(ptr @buffer, i8 7, i64 8, i1 true)
;   br label %MemOP.Merge
;
; MemOP.Default:
;   call void @llvm.memset.p0.i64(ptr @buffer, i8 7, i64 %n, i1 true)
;   br label %MemOP.Merge
;
; MemOP.Merge:
;   ret void
; }
;
; declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1 immarg) #0
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }
;
; !0 = !{!"function_entry_count", i64 10000}
; !1 = !{!"branch_weights", i32 0, i32 10000}
