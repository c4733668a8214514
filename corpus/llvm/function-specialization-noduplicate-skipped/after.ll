@out = global [24 x i32] zeroinitializer

define internal void @f0(i32 %a0) {
b0:
  store i32 0, i32* getelementptr inbounds ([24 x i32], [24 x i32]* @out, i32 0, i32 0), align 8
  ret void
}

; Function Attrs: noduplicate
define internal void @f1() #0 {
b0:
  call void @f0(i32 -18991)
  ret void
}

define void @entry() {
b0:
  call void @f0(i32 0)
  call void @f1()
  ret void
}

attributes #0 = { noduplicate }
