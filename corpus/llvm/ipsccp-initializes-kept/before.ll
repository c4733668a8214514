; RUN: opt -S -passes=ipsccp
; RELEASES: 19 22
; KIND: memory
; CAUSE: A pointer parameter is replaced by a global but keeps `initializes`, which only a store based on it fulfils, so the bytes are undef on return.
; FOUND: fuzz against the pass

@g = global i32 0

define internal void @set(ptr initializes((0, 4)) %p) {
  store i32 1, ptr %p
  ret void
}

define void @entry() {
  call void @set(ptr @g)
  ret void
}
