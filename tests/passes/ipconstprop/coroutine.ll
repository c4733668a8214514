; RUN: -passes=ipconstprop
; A coroutine gets its returns when it is split. Until then, having no `ret` says nothing of its result.
define internal ptr @ramp() presplitcoroutine {
  unreachable
}

define ptr @entry(i1 noundef %start) {
  br i1 %start, label %call, label %skip
call:
  %continuation = call ptr @ramp()
  ret ptr %continuation
skip:
  ret ptr null
}

; EXPECT:
; refused: ipconstprop: @ramp: its result: a coroutine gets its returns when it is split
; no change
