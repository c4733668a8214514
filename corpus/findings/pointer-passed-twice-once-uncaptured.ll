; RUN: optwitness check %s --passes=ipsccp
; The world may keep the second copy of the pointer. In the target it kept the first, used it in
; the next call, and blamed the target for breaking captures(none).

define i32 @entry() {
  %slot = alloca i32
  call void @take(ptr captures(none) %slot, ptr %slot)
  call void @later()
  %r = add i32 1, 2
  ret i32 %r
}

declare void @take(ptr, ptr)
declare void @later()
