; RUN: opt -S -passes=attributor
; RELEASES: 16 19 22
; KIND: new-ub
; CAUSE: An unused argument is replaced by undef and marked dereferenceable, which implies noundef.
; FOUND: fuzz against the pass

define i32 @ignore(ptr %p, i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @entry(ptr %p, i32 %x) {
  store i32 0, ptr %p
  %r = call i32 @ignore(ptr %p, i32 %x)
  ret i32 %r
}
