; RUN: -passes=pgo-memop-opt
; STATS
; Every call has a hot profile, and something else in the way. The one of constant size is no candidate at all.
@a = global [8 x i8] c"abcdefgh"
@b = global [8 x i8] c"abcdEFGH"

declare i32 @memcmp(ptr, ptr, i64)

define void @calls(i2 noundef %k) !prof !0 {
  %n = zext i2 %k to i64
  call void @llvm.memset.p0.i64(ptr @a, i8 0, i64 2, i1 false), !prof !1
  call void @llvm.memmove.p0.p0.i64(ptr @a, ptr @b, i64 %n, i1 false), !prof !1
  call i32 @memcmp(ptr @a, ptr @b, i64 %n) nobuiltin, !prof !1
  call i32 @memcmp(ptr @a, ptr @b, i64 %n) convergent, !prof !1
  call i32 @memcmp(ptr @a, ptr @b, i64 %n) [ "tag"() ], !prof !1
  call i32 @memcmp(ptr @a, ptr @b, i64 %n), !prof !2
  call i32 @memcmp(ptr @a, ptr @b, i64 %n), !prof !3
  call i32 @memcmp(ptr @a, ptr @b, i64 %n)
  ret void
}

define i32 @tail(ptr %p, ptr %q, i64 %n) !prof !0 {
  %r = musttail call i32 @memcmp(ptr %p, ptr %q, i64 %n), !prof !1
  ret i32 %r
}

define void @small(i2 noundef %k) optsize !prof !0 {
  %n = zext i2 %k to i64
  call void @llvm.memset.p0.i64(ptr @a, i8 0, i64 %n, i1 false), !prof !1
  ret void
}

!0 = !{!"function_entry_count", i64 5000}
!1 = !{!"VP", i32 1, i64 5000, i64 2, i64 5000}
; The profile of an indirect call, and one that counts nothing.
!2 = !{!"VP", i32 0, i64 5000, i64 2, i64 5000}
!3 = !{!"VP", i32 1, i64 0, i64 2, i64 0}

; EXPECT:
; refused: pgo-memop-opt: @calls: a call of memmove: memmove is never versioned
; refused: pgo-memop-opt: @calls: a call of memcmp: the call is nobuiltin
; refused: pgo-memop-opt: @calls: a call of memcmp: the call is convergent or noduplicate
; refused: pgo-memop-opt: @calls: a call of memcmp: the call has operand bundles
; refused: pgo-memop-opt: @calls: a call of memcmp: it has no profile of sizes
; refused: pgo-memop-opt: @calls: a call of memcmp: its profile counts nothing
; refused: pgo-memop-opt: @calls: a call of memcmp: it has no profile of sizes
; refused: pgo-memop-opt: @tail: a call of memcmp: the call is musttail
; refused: pgo-memop-opt: @small: a call of memset: the function is optimized for size
; 9 pgo-memop-opt - memory operations of variable size
; no change
