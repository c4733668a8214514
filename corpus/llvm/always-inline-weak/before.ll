; RUN: opt -S -passes=always-inline
; RELEASES: 11 13 14 15 16 19 22
; KIND: events
; CAUSE: A weak function is inlined because it is alwaysinline, although the linker may choose another definition.
; FOUND: fuzz against default<O2>

define weak void @hook() alwaysinline {
  ret void
}

define void @entry() {
  call void @hook()
  ret void
}
