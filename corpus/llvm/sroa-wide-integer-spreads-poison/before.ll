; RUN: opt -S -passes=sroa
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A slot becomes one integer, so storing poison in one half makes the other half poison.
; FOUND: fuzz against the pass

target datalayout = "n8:16:32:64"

define i16 @entry(i16 %x) {
  %slot = alloca [2 x i16], align 4
  store float 0.0, ptr %slot
  %unused = load float, ptr %slot
  store i16 %x, ptr %slot
  %high = getelementptr i8, ptr %slot, i64 2
  %r = load i16, ptr %high
  ret i16 %r
}
