; RUN: opt -S -passes=slp-vectorizer
; RELEASES: 22
; KIND: memory
; CAUSE: and -1, x joins lanes of sub 0, y as if its constant stood on the right, so the lane gives -x.
; FOUND: fuzz against the pass

target triple = "x86_64-unknown-linux-gnu"

define void @entry(ptr %p, i32 %a, i32 %b, i32 %c, i32 %d) {
  %w = sub i32 0, %a
  %x = sub i32 0, %b
  %y = sub i32 0, %c
  %z = and i32 -1, %d
  %v0 = insertelement <4 x i32> poison, i32 %w, i64 0
  %v1 = insertelement <4 x i32> %v0, i32 %x, i64 1
  %v2 = insertelement <4 x i32> %v1, i32 %y, i64 2
  %v3 = insertelement <4 x i32> %v2, i32 %z, i64 3
  store <4 x i32> %v3, ptr %p, align 4
  ret void
}
