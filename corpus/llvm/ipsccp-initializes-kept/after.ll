@g = global i32 0

define internal void @set(ptr initializes((0, 4)) %p) {
  store i32 1, ptr @g, align 4
  ret void
}

define void @entry() {
  call void @set(ptr @g)
  ret void
}
