; RUN: opt -S -passes=instcombine
; RELEASES: 11 13 14 15 16 19 22
; KIND: value
; CAUSE: An internal function named memcmp is folded as the library's, whatever its body does.
; FOUND: fuzz against default<O2>

define internal i32 @memcmp(ptr %a, ptr %b, i64 %n) {
  ret i32 2
}

define i32 @entry() {
  %r = call i32 @memcmp(ptr null, ptr null, i64 0)
  ret i32 %r
}
