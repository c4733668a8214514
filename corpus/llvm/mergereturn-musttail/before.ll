; RUN: opt -S -passes=mergereturn
; RELEASES: 16 19 22
; KIND: invalid-ir
; CAUSE: The ret after a musttail call becomes a branch to the common return.
; FOUND: written from a lead

declare i32 @unknown(i1)

define i32 @entry(i1 %early) {
  br i1 %early, label %zero, label %forward

zero:
  ret i32 0

forward:
  %r = musttail call i32 @unknown(i1 false)
  ret i32 %r
}
