; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-noduplicate-skipped
; A noduplicate function is not cloned, but its store counts.
@scale = internal global i32 1

define void @set_scale(i32 %to) noduplicate {
  store i32 %to, ptr @scale
  ret void
}

define i32 @entry() {
  call void @set_scale(i32 4)
  %r = load i32, ptr @scale
  ret i32 %r
}

; EXPECT:
; refused: function-specialization: @set_scale: not specialized for %to = 4: it is noduplicate
; no change
