; Pointers of one byte, with which offsets wrap soon.

target datalayout = "p:8:8:8"

define i1 @src.value.offsets_wrap(ptr noundef %p, i8 noundef %i, i8 noundef %j) {
  %a = getelementptr i32, ptr %p, i8 %i
  %b = getelementptr i32, ptr %p, i8 %j
  %r = icmp eq ptr %a, %b
  ret i1 %r
}
define i1 @tgt.value.offsets_wrap(ptr noundef %p, i8 noundef %i, i8 noundef %j) {
  %r = icmp eq i8 %i, %j
  ret i1 %r
}

define i1 @src.agree.offsets_scaled(ptr noundef %p, i8 noundef %i, i8 noundef %j) {
  %a = getelementptr i32, ptr %p, i8 %i
  %b = getelementptr i32, ptr %p, i8 %j
  %r = icmp eq ptr %a, %b
  ret i1 %r
}
define i1 @tgt.agree.offsets_scaled(ptr noundef %p, i8 noundef %i, i8 noundef %j) {
  %x = shl i8 %i, 2
  %y = shl i8 %j, 2
  %r = icmp eq i8 %x, %y
  ret i1 %r
}

define i8 @src.agree.pointer_through_memory(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt.agree.pointer_through_memory(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src.value.pointer_next_byte(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt.value.pointer_next_byte(ptr %p) {
  %q = getelementptr i8, ptr %p, i8 1
  %r = load i8, ptr %q
  ret i8 %r
}
