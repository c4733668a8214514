; RUN: opt -S -passes=libcalls-shrinkwrap
; RELEASES: 11 13 14 15 16 19 22
; KIND: new-ub
; CAUSE: The guard branches on a comparison of the argument without freezing it. Passing undef or poison to a parameter without noundef is defined; branching on it is not.
; FOUND: fuzz against the pass

define void @entry(i32 %a0, i32 %a1, i8 %a2, float %a3) {
b0:
  %v0 = call float @coshf(float %a3) #0
  ret void
}

declare float @coshf(float)

attributes #0 = { readnone }
