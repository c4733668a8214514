; RUN: -passes=pgo-memop-opt -disable-memop-opt
@a = global [8 x i8] zeroinitializer

define void @entry(i2 noundef %k) !prof !0 {
  %n = zext i2 %k to i64
  call void @llvm.memset.p0.i64(ptr @a, i8 1, i64 %n, i1 false), !prof !1
  ret void
}

!0 = !{!"function_entry_count", i64 5000}
!1 = !{!"VP", i32 1, i64 5000, i64 2, i64 5000}

; EXPECT:
; no change
