; after.ll is LLVM 22's output for -passes=pgo-memop-opt. Model-labelled: The memset length is
; poison for f(255), and the new switch on it is undefined behaviour there. LangRef already makes
; llvm.memset undefined when its length is not well defined, so nothing is new.

target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

; %n is poison for %k = 255, which llvm.memset already makes undefined.
define i64 @f(i8 noundef %k) !prof !0 {
entry:
  %slot = alloca i64
  store i64 0, i64* %slot
  %p = bitcast i64* %slot to i8*
  %k1 = add nuw i8 %k, 1
  %low = and i8 %k1, 7
  %n = zext i8 %low to i64
  call void @llvm.memset.p0i8.i64(i8* %p, i8 7, i64 %n, i1 false), !prof !1
  %v = load i64, i64* %slot
  ret i64 %v
}

!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"VP", i32 1, i64 10000, i64 4, i64 9900, i64 7, i64 100}
