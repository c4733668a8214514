; RUN: opt -S -passes=gvn
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A narrow load is cut out of a stored vector by way of an integer, so a poison lane that it does not read makes it poison.
; FOUND: fuzz against the pass

define i8 @entry(ptr %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p, align 1
  %first = load i8, ptr %p
  ret i8 %first
}
