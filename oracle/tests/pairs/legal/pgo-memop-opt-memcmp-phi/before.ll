; after.ll is LLVM 22's output for -passes=pgo-memop-opt. Model-labelled: memcmp is versioned for
; the sizes 0, 3 and 4 and a phi merges the results; each clone runs only when the length equals its
; constant.

target triple = "x86_64-unknown-linux-gnu"

@a = constant [8 x i8] c"abcdefgh"
@b = constant [8 x i8] c"abcXefgh"

declare i32 @memcmp(i8*, i8*, i64 noundef)

define i32 @f(i64 noundef %k) !prof !0 {
entry:
  %n = and i64 %k, 7
  %p = getelementptr [8 x i8], [8 x i8]* @a, i64 0, i64 0
  %q = getelementptr [8 x i8], [8 x i8]* @b, i64 0, i64 0
  %r = call i32 @memcmp(i8* %p, i8* %q, i64 %n), !prof !1
  %gt = icmp sgt i32 %r, 0
  %v = zext i1 %gt to i32
  ret i32 %v
}

!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"VP", i32 1, i64 10000, i64 0, i64 5000, i64 3, i64 3000, i64 4, i64 1900, i64 7, i64 100}
