; RUN: opt -S -passes=pgo-memop-opt
; RELEASES: 11 13 14 15 16 19 22
; KIND: invalid-ir
; CAUSE: A musttail call of bcmp or memcmp is versioned, so the calls no longer precede a ret.
; FOUND: fuzz against the pass

define i32 @f0(i8* %a0, i8* %a1, i64 %a2) !prof !0 {
b0:
  %v0 = musttail call i32 @bcmp(i8* null, i8* null, i64 %a2), !prof !1
  ret i32 %v0
}

declare i32 @bcmp(i8*, i8*, i64)

!0 = !{!"function_entry_count", i64 200000}
!1 = !{!"VP", i32 1, i64 100000, i64 5, i64 80000}
