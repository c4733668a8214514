; RUN: opt -S -passes=simplifycfg<switch-to-lookup>
; RELEASES: 19 22
; KIND: value
; CAUSE: The table for a switch on an i4 is grown to cover every value, but gets only 15 entries, so the last value shifts past its end.
; FOUND: fuzz against default<O2>

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i32 @entry(i32 %x) {
start:
  %low = trunc i32 %x to i4
  switch i4 %low, label %done [
    i4 1, label %zero
    i4 3, label %zero
    i4 0, label %zero
  ]

zero:
  br label %done

done:
  %small = phi i4 [ 7, %start ], [ 0, %zero ]
  %r = zext i4 %small to i32
  ret i32 %r
}
