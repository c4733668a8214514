; RUN: opt -S -passes=attributor
; RELEASES: 16 19 22
; KIND: new-ub
; CAUSE: A function with a volatile load is marked memory(argmem: readwrite), without the inaccessible memory that LangRef lets a volatile access touch.
; FOUND: fuzz against the pass

define void @entry(ptr %p) {
  %unused = load volatile i32, ptr %p
  ret void
}
