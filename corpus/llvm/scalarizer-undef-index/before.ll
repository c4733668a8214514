; RUN: opt -S -passes=scalarizer
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A variable index is compared once for each lane, so an undef index may match none and give poison.
; FOUND: written from a lead

define i8 @entry(i1 %i) {
  %r = extractelement <2 x i8> <i8 1, i8 2>, i1 %i
  ret i8 %r
}
