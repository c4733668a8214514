; RUN: opt -S -passes=deadargelim
; RELEASES: 11 13 14 15 16 22
; KIND: invalid-ir
; CAUSE: The unused result of a function is removed although the function ends in a musttail call, whose type must match.
; FOUND: fuzz against default<O2>

declare i8 @unknown()

define internal i8 @forward() {
  %unused = musttail call i8 @unknown()
  ret i8 undef
}

define void @entry() {
  %unused = call i8 @forward()
  ret void
}
