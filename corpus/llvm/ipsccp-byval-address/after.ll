@g2 = global [4 x i32] zeroinitializer

; Function Attrs: memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define internal i32 @f3(ptr byval(i32) %a0) #0 {
b0:
  ret i32 poison
}

define i32 @entry() {
b0:
  %v0 = call i32 @f3(ptr byval(i32) @g2)
  ret i32 0
}

attributes #0 = { memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
