@g1 = global i32 0

; Function Attrs: argmemonly
define internal void @f4(i32* %a0) #0 {
b0:
  store i32 0, i32* @g1, align 4
  ret void
}

define void @entry() {
b0:
  call void @f4(i32* @g1)
  ret void
}

attributes #0 = { argmemonly }
