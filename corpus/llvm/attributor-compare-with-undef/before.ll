; RUN: opt -S -passes=attributor
; RELEASES: 19 22
; KIND: value
; CAUSE: icmp ult undef, x is folded to undef, although it is false whenever x is 0.
; FOUND: fuzz against the pass

define i1 @entry(i8 %x) {
  %r = icmp ult i8 undef, %x
  ret i1 %r
}
