; RUN: -passes=pgo-memop-opt
; A function with the library's name is not the library's if it is internal or has another type.
@a = global [8 x i8] c"abcdefgh"

declare i32 @bcmp(ptr, i64, i64)

define internal i32 @memcmp(ptr %p, ptr %q, i64 %n) {
  %r = trunc i64 %n to i32
  ret i32 %r
}

define i32 @entry(i2 noundef %k) !prof !0 {
  %n = zext i2 %k to i64
  %own = call i32 @memcmp(ptr @a, ptr @a, i64 %n), !prof !1
  br i1 false, label %mistyped, label %done
mistyped:
  call i32 @bcmp(ptr @a, i64 0, i64 %n), !prof !1
  br label %done
done:
  ret i32 %own
}

!0 = !{!"function_entry_count", i64 5000}
!1 = !{!"VP", i32 1, i64 5000, i64 2, i64 5000}

; EXPECT:
; no change
