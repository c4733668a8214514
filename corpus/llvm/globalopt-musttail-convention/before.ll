; RUN: opt -S -passes=globalopt
; RELEASES: 16 19 22
; KIND: invalid-ir
; CAUSE: A function becomes fastcc although it makes a musttail call, which is overlooked before ret undef.
; FOUND: fuzz against the pass

declare i32 @unknown()

define internal i32 @forward() {
  %unused = musttail call i32 @unknown()
  ret i32 undef
}

define void @entry() {
  %unused = call i32 @forward()
  ret void
}
