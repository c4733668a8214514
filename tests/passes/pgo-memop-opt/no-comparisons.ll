; RUN: -passes=pgo-memop-opt -pgo-memop-optimize-memcmp-bcmp=false
@a = global [8 x i8] c"abcdefgh"
@b = global [8 x i8] c"abCDEFGH"

declare i32 @bcmp(ptr, ptr, i64)

define i1 @entry(i2 noundef %k) !prof !0 {
  %n = zext i2 %k to i64
  %order = call i32 @bcmp(ptr @a, ptr @b, i64 %n), !prof !1
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

!0 = !{!"function_entry_count", i64 5000}
!1 = !{!"VP", i32 1, i64 5000, i64 2, i64 5000}

; EXPECT:
; refused: pgo-memop-opt: @entry: a call of bcmp: a flag turns off comparisons
; no change
