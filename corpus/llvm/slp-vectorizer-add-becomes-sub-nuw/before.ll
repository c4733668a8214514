; RUN: opt -S -passes=slp-vectorizer -slp-threshold=-100
; RELEASES: 22
; KIND: memory
; CAUSE: A lane changes between add and sub by negating its constant, and keeps nuw, which makes it poison.
; FOUND: fuzz against the pass

target triple = "x86_64-unknown-linux-gnu"

define void @entry(ptr %p) {
  %p1 = getelementptr i32, ptr %p, i64 1
  %a = load i32, ptr %p
  %b = load i32, ptr %p1
  %x = add nuw i32 %a, 1
  %y = sub nuw i32 %b, 2
  store i32 %x, ptr %p
  store i32 %y, ptr %p1
  ret void
}
