; RUN: opt -S -passes=deadargelim
; RELEASES: 11 13 14 15 16 19 22
; KIND: new-ub
; CAUSE: An unused sret argument is replaced by poison and keeps the attribute, which promises a valid pointer.
; FOUND: fuzz against default<O2>

define void @callee(ptr sret(i32) %out) {
  ret void
}

define void @entry() {
  %slot = alloca i32
  call void @callee(ptr sret(i32) %slot)
  ret void
}
