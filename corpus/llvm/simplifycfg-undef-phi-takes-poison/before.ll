; RUN: opt -S -passes=simplifycfg
; RELEASES: 16 19 22
; KIND: value
; CAUSE: When an empty block is removed, a phi's undef is replaced by its other value, which may be poison.
; FOUND: fuzz against default<O2>

define i32 @entry(i1 %skip, i32 %x) {
start:
  br i1 %skip, label %empty, label %done, !prof !0

empty:
  br label %done

done:
  %r = phi i32 [ %x, %start ], [ undef, %empty ]
  ret i32 %r
}

!0 = !{!"branch_weights", i32 0, i32 100}
