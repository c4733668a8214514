target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i32 @entry(i32 %x) {
start:
  %low = trunc i32 %x to i4
  %switch.cast = zext i4 %low to i60
  %switch.shiftamt = mul nuw nsw i60 %switch.cast, 4
  %switch.downshift = lshr i60 538030035483166464, %switch.shiftamt
  %switch.masked = trunc i60 %switch.downshift to i4
  %r = zext i4 %switch.masked to i32
  ret i32 %r
}
