define void @callee(ptr sret(i32) %out) {
  ret void
}

define void @entry() {
  %slot = alloca i32, align 4
  call void @callee(ptr sret(i32) poison)
  ret void
}
