; RUN: -passes=pgo-memop-opt -pgo-memop-scale-count=false -memop-value-prof-max-opt-size=16
; Every limit includes its bound: 1000 calls, 40 percent, and the size 16. The last two calls are one short.
@a = global [32 x i8] zeroinitializer

define void @entry(i5 noundef %k) {
  %n = zext i5 %k to i64
  call void @llvm.memset.p0.i64(ptr @a, i8 1, i64 %n, i1 false), !prof !0
  call void @llvm.memset.p0.i64(ptr @a, i8 2, i64 %n, i1 false), !prof !1
  call void @llvm.memset.p0.i64(ptr @a, i8 3, i64 %n, i1 false), !prof !2
  call void @llvm.memset.p0.i64(ptr @a, i8 4, i64 %n, i1 false), !prof !3
  ret void
}

!0 = !{!"VP", i32 1, i64 1000, i64 16, i64 1000}
!1 = !{!"VP", i32 1, i64 5000, i64 32, i64 3000, i64 7, i64 2000}
!2 = !{!"VP", i32 1, i64 5000, i64 7, i64 1999}
!3 = !{!"VP", i32 1, i64 1000, i64 7, i64 999}

; EXPECT:
; applied: pgo-memop-opt: @entry: optimized memset with count 1000 out of 1000 for 1 versions
; applied: pgo-memop-opt: @entry: optimized memset with count 2000 out of 5000 for 1 versions
; refused: pgo-memop-opt: @entry: a call of memset: no single size is both small and frequent enough
; refused: pgo-memop-opt: @entry: a call of memset: no single size is both small and frequent enough
; @a = global [32 x i8] zeroinitializer
;
; define void @entry(i5 noundef %k) {
;   %n = zext i5 %k to i64
;   switch i64 %n, label %MemOP.Default [
;     i64 16, label %MemOP.Case.16
;   ], !prof !0
;
; MemOP.Case.16:
;   call void @llvm.memset.p0.i64(ptr @a, i8 1, i64 16, i1 false)
;   br label %MemOP.Merge
;
; MemOP.Default:
;   call void @llvm.memset.p0.i64(ptr @a, i8 1, i64 %n, i1 false)
;   br label %MemOP.Merge
;
; MemOP.Merge:
;   switch i64 %n, label %MemOP.Default1 [
;     i64 7, label %MemOP.Case.7
;   ], !prof !1
;
; MemOP.Case.7:
;   call void @llvm.memset.p0.i64(ptr @a, i8 2, i64 7, i1 false)
;   br label %MemOP.Merge2
;
; MemOP.Default1:
;   call void @llvm.memset.p0.i64(ptr @a, i8 2, i64 %n, i1 false), !prof !2
;   br label %MemOP.Merge2
;
; MemOP.Merge2:
;   call void @llvm.memset.p0.i64(ptr @a, i8 3, i64 %n, i1 false), !prof !3
;   call void @llvm.memset.p0.i64(ptr @a, i8 4, i64 %n, i1 false), !prof !4
;   ret void
; }
;
; declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1 immarg) #0
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }
;
; !0 = !{!"branch_weights", i32 0, i32 1000}
; !1 = !{!"branch_weights", i32 3000, i32 2000}
; !2 = !{!"VP", i32 1, i64 3000, i64 32, i64 3000}
; !3 = !{!"VP", i32 1, i64 5000, i64 7, i64 1999}
; !4 = !{!"VP", i32 1, i64 1000, i64 7, i64 999}
