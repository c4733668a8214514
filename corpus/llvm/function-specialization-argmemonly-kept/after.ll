@g2 = global [4 x i32] zeroinitializer, align 16

; Function Attrs: argmemonly readonly
define internal void @f0([4 x i32]* %a0) #0 {
b0:
  %v1 = load i32, i32* getelementptr inbounds ([4 x i32], [4 x i32]* @g2, i32 0, i32 0), align 8
  ret void
}

define void @entry() {
b0:
  call void @f0([4 x i32]* @g2)
  ret void
}

attributes #0 = { argmemonly readonly }
