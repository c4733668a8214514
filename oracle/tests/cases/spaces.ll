; Address spaces whose pointers or indices are narrower than those of space 0.

target datalayout = "e-p1:64:64:64:32-p3:32:32-p5:32:32-A5"

define i32 @src.agree.narrow_reordered(ptr addrspace(3) %p) {
  %q = getelementptr i32, ptr addrspace(3) %p, i64 1
  store i32 1, ptr addrspace(3) %q
  %r = load i32, ptr addrspace(3) %p
  ret i32 %r
}
define i32 @tgt.agree.narrow_reordered(ptr addrspace(3) %p) {
  %r = load i32, ptr addrspace(3) %p
  %q = getelementptr i8, ptr addrspace(3) %p, i32 4
  store i32 1, ptr addrspace(3) %q
  ret i32 %r
}

define i32 @src.memory.narrow_other_field(ptr addrspace(3) %p) {
  %q = getelementptr i32, ptr addrspace(3) %p, i64 1
  store i32 1, ptr addrspace(3) %q
  %r = load i32, ptr addrspace(3) %p
  ret i32 %r
}
define i32 @tgt.memory.narrow_other_field(ptr addrspace(3) %p) {
  %r = load i32, ptr addrspace(3) %p
  %q = getelementptr i8, ptr addrspace(3) %p, i32 8
  store i32 1, ptr addrspace(3) %q
  ret i32 %r
}

define i32 @src.agree.cast_forwarded(i32 %x) {
  %a = alloca i32, addrspace(5)
  %p = addrspacecast ptr addrspace(5) %a to ptr
  store i32 %x, ptr %p
  %r = load i32, ptr addrspace(5) %a
  ret i32 %r
}
define i32 @tgt.agree.cast_forwarded(i32 %x) {
  ret i32 %x
}

define i32 @src.value.cast_lost(i32 %x) {
  %a = alloca i32, addrspace(5)
  %p = addrspacecast ptr addrspace(5) %a to ptr
  store i32 %x, ptr %p
  %r = load i32, ptr addrspace(5) %a
  ret i32 %r
}
define i32 @tgt.value.cast_lost(i32 %x) {
  ret i32 0
}

define ptr addrspace(1) @src.agree.index_truncated(ptr addrspace(1) %p) {
  %r = getelementptr i8, ptr addrspace(1) %p, i64 4294967300
  ret ptr addrspace(1) %r
}
define ptr addrspace(1) @tgt.agree.index_truncated(ptr addrspace(1) %p) {
  %r = getelementptr i8, ptr addrspace(1) %p, i32 4
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @src.value.index_dropped(ptr addrspace(1) %p) {
  %r = getelementptr i8, ptr addrspace(1) %p, i64 4294967300
  ret ptr addrspace(1) %r
}
define ptr addrspace(1) @tgt.value.index_dropped(ptr addrspace(1) %p) {
  ret ptr addrspace(1) %p
}

define i32 @src.agree.stored_and_loaded(ptr addrspace(3) %p) {
  %a = alloca ptr addrspace(3), addrspace(5)
  store ptr addrspace(3) %p, ptr addrspace(5) %a
  %q = load ptr addrspace(3), ptr addrspace(5) %a
  %r = load i32, ptr addrspace(3) %q
  ret i32 %r
}
define i32 @tgt.agree.stored_and_loaded(ptr addrspace(3) %p) {
  %r = load i32, ptr addrspace(3) %p
  ret i32 %r
}
