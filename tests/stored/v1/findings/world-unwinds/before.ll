declare void @u()

declare i32 @__gxx_personality_v0(...)

define i32 @f1(i32 %x, i8 %y) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @u()
          to label %ok unwind label %pad

ok:
  ret i32 0

pad:
  %l = landingpad { ptr, i32 }
          cleanup
  ret i32 7
}
