@g0 = global [32 x i8] zeroinitializer

; Function Attrs: memory(argmem: read)
define void @f3(ptr %a0) #0 {
b0:
  %v0 = icmp ne ptr %a0, @g0
  br i1 %v0, label %b1, label %b2

b1:                                               ; preds = %b0
  ret void

b2:                                               ; preds = %b0
  %v1 = load i32, ptr @g0, align 4
  ret void
}

attributes #0 = { memory(argmem: read) }
