; RUN: opt -S -passes=dse
; RELEASES: 19 22
; KIND: new-ub
; CAUSE: The store that fulfils initializes is deleted before a volatile one, which LangRef does not allow to come first.
; FOUND: fuzz against default<O2>

define void @entry(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  store volatile i32 0, ptr %p
  ret void
}
