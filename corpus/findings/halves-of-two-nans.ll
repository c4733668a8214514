; INCONCLUSIVE: limit
@g0 = global [4 x i32] zeroinitializer
@g1 = global i32 0
@g2 = global i32 0
@g3 = global [25 x i32] zeroinitializer

define internal void @f0() {
b0:
  br label %b1

b1:
  %v0 = call i32 @unknown.value(i32 0)
  br label %b1
}

define void @f1(i32 %a0, i32 %a1, i32 %a2) {
b0:
  %v0 = fdiv double 0.000000e+00, 0.000000e+00
  store double %v0, ptr getelementptr inbounds (i8, ptr @g3, i32 32), align 8
  store double %v0, ptr getelementptr inbounds (i8, ptr @g3, i32 40), align 8
  call void @f0()
  ret void
}

declare i32 @unknown.value(i32)
