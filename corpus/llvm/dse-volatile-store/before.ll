; RUN: opt -S -passes=dse
; RELEASES: 13 14 15 16 19 22
; KIND: events
; CAUSE: A volatile store is deleted when a later store overwrites its bytes. The number of volatile accesses may not change.
; FOUND: fuzz against default<O2>

@g = global i64 0

define void @entry() {
  store volatile i16 0, ptr getelementptr (i8, ptr @g, i64 4), align 2
  store i64 0, ptr @g, align 8
  store volatile i16 0, ptr getelementptr (i8, ptr @g, i64 4), align 2
  store i64 0, ptr @g, align 8
  ret void
}
