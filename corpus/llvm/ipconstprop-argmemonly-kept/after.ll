@g0 = global [32 x i8] zeroinitializer

; Function Attrs: argmemonly
define internal void @f4([32 x i8]* %a0) #0 {
b0:
  %v0 = bitcast [32 x i8]* @g0 to i32*
  store i32 0, i32* %v0, align 4
  ret void
}

define void @entry() {
b0:
  call void @f4([32 x i8]* @g0)
  ret void
}

attributes #0 = { argmemonly }
