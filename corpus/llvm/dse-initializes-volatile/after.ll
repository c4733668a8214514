define void @entry(ptr initializes((0, 4)) %p) {
  store volatile i32 0, ptr %p, align 4
  ret void
}
