; RUN: opt -S -passes=attributor
; RELEASES: 16 19 22
; KIND: new-ub
; CAUSE: A constant result is replaced by undef in the ret, while the call is marked noundef.
; FOUND: fuzz against the pass

@g = global i32 0

define internal i32 @zero() {
  store i32 1, ptr @g
  ret i32 0
}

define void @entry() {
  %r = call i32 @zero()
  call void @unknown(i32 %r)
  ret void
}

declare void @unknown(i32)
