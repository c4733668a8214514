; The names are as in numbers.ll.

declare void @unknown(ptr)
declare ptr @hands_back(ptr) memory(none) nounwind willreturn
declare ptr @from_number(i64) memory(none) nounwind willreturn
declare void @looks(ptr captures(none)) memory(none) nounwind willreturn
declare ptr @malloc(i64)

define i8 @src.proved.other_copy() {
  %slot = alloca [512 x i8]
  %both = alloca [2 x ptr]
  store i8 3, ptr %slot
  store ptr %slot, ptr %both
  %second = getelementptr i8, ptr %both, i64 8
  store ptr %slot, ptr %second
  %at = getelementptr i8, ptr %both, i64 0
  %p = load ptr, ptr %at, align 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.proved.other_copy() {
  %slot = alloca [512 x i8]
  %both = alloca [2 x ptr]
  store i8 3, ptr %slot
  store ptr %slot, ptr %both
  %second = getelementptr i8, ptr %both, i64 8
  store ptr %slot, ptr %second
  %at = getelementptr i8, ptr %both, i64 8
  %p = load ptr, ptr %at, align 1
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src.refuted.halves_swapped() {
  %slot = alloca [512 x i8]
  %both = alloca [2 x ptr]
  store i8 3, ptr %slot
  store ptr %slot, ptr %both
  %second = getelementptr i8, ptr %both, i64 8
  store ptr %slot, ptr %second
  %at = getelementptr i8, ptr %both, i64 0
  %p = load ptr, ptr %at, align 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.refuted.halves_swapped() {
  %slot = alloca [512 x i8]
  %both = alloca [2 x ptr]
  store i8 3, ptr %slot
  store ptr %slot, ptr %both
  %second = getelementptr i8, ptr %both, i64 8
  store ptr %slot, ptr %second
  %at = getelementptr i8, ptr %both, i64 4
  %p = load ptr, ptr %at, align 1
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src.wrong.bytes_of_two_pointers() {
  %slot = alloca [512 x i8]
  %a = alloca ptr
  %b = alloca ptr
  %next = getelementptr i8, ptr %slot, i64 1
  store i8 3, ptr %next
  store ptr %slot, ptr %a
  store ptr %next, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false)
  %p = load ptr, ptr %a
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.wrong.bytes_of_two_pointers() {
  %slot = alloca [512 x i8]
  %a = alloca ptr
  %b = alloca ptr
  %next = getelementptr i8, ptr %slot, i64 1
  store i8 3, ptr %next
  store ptr %slot, ptr %a
  store ptr %next, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 1, i1 false)
  %p = load ptr, ptr %a
  %r = load i8, ptr %p
  ret i8 %r
}

define void @src.not-encoded.argument_handed_back(ptr %p) {
  %q = call ptr @hands_back(ptr %p)
  store i8 0, ptr %q
  ret void
}
define void @tgt.not-encoded.argument_handed_back(ptr %p) memory(readwrite, argmem: none) {
  %q = call ptr @hands_back(ptr %p)
  store i8 0, ptr %q
  ret void
}

define void @src.not-encoded.argument_exposed(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = call ptr @from_number(i64 %i)
  store i8 0, ptr %q
  ret void
}
define void @tgt.not-encoded.argument_exposed(ptr %p) memory(readwrite, argmem: none) {
  %i = ptrtoint ptr %p to i64
  %q = call ptr @from_number(i64 %i)
  store i8 0, ptr %q
  ret void
}

define void @src.not-encoded.read_only_argument_exposed(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = call ptr @from_number(i64 %i)
  store i8 0, ptr %q
  ret void
}
define void @tgt.not-encoded.read_only_argument_exposed(ptr readonly %p) {
  %i = ptrtoint ptr %p to i64
  %q = call ptr @from_number(i64 %i)
  store i8 0, ptr %q
  ret void
}

define void @src.proved.argument_only_shown(ptr %p) {
  call void @looks(ptr %p)
  ret void
}
define void @tgt.proved.argument_only_shown(ptr %p) memory(readwrite, argmem: none) {
  call void @looks(ptr %p)
  ret void
}

define ptr @src.not-encoded.offset_from_null_returned(i64 noundef %i) {
  %p = inttoptr i64 %i to ptr
  ret ptr %p
}
define ptr @tgt.not-encoded.offset_from_null_returned(i64 noundef %i) {
  %p = getelementptr i8, ptr null, i64 %i
  ret ptr %p
}

define void @src.not-encoded.offset_from_null_passed(i64 noundef %i) {
  %p = inttoptr i64 %i to ptr
  call void @unknown(ptr noundef %p)
  ret void
}
define void @tgt.not-encoded.offset_from_null_passed(i64 noundef %i) {
  %p = getelementptr i8, ptr null, i64 %i
  call void @unknown(ptr noundef %p)
  ret void
}

define ptr @src.proved.offset_from_null_to_cast(i64 noundef %i) {
  %p = getelementptr i8, ptr null, i64 %i
  ret ptr %p
}
define ptr @tgt.proved.offset_from_null_to_cast(i64 noundef %i) {
  %p = inttoptr i64 %i to ptr
  ret ptr %p
}

define void @src.not-encoded.copy_to_equal_pointer(ptr noundef %from, ptr noundef %to, ptr noundef %q) {
  %v = load i64, ptr %from, !noundef !{}
  %i = ptrtoint ptr %q to i64
  %same = icmp eq i64 %v, %i
  call void @llvm.assume(i1 %same)
  store i64 %v, ptr %to
  ret void
}
define void @tgt.not-encoded.copy_to_equal_pointer(ptr noundef %from, ptr noundef %to, ptr noundef %q) {
  %v = load i64, ptr %from, !noundef !{}
  %i = ptrtoint ptr %q to i64
  %same = icmp eq i64 %v, %i
  call void @llvm.assume(i1 %same)
  store ptr %q, ptr %to, align 4
  ret void
}

define void @src.not-encoded.number_to_equal_pointer(i64 noundef %v, ptr noundef %to, ptr noundef %q) {
  %i = ptrtoint ptr %q to i64
  %same = icmp eq i64 %v, %i
  call void @llvm.assume(i1 %same)
  store i64 %v, ptr %to
  ret void
}
define void @tgt.not-encoded.number_to_equal_pointer(i64 noundef %v, ptr noundef %to, ptr noundef %q) {
  %i = ptrtoint ptr %q to i64
  %same = icmp eq i64 %v, %i
  call void @llvm.assume(i1 %same)
  store ptr %q, ptr %to, align 4
  ret void
}

define void @src.proved.cast_stored_as_pointer(ptr noundef %to, ptr noundef %q) {
  %i = ptrtoint ptr %q to i64
  store i64 %i, ptr %to
  ret void
}
define void @tgt.proved.cast_stored_as_pointer(ptr noundef %to, ptr noundef %q) {
  %i = ptrtoint ptr %q to i64
  store ptr %q, ptr %to, align 4
  ret void
}

define void @src.proved.stored_back(ptr noundef %p) {
  %v = load i16, ptr %p, align 1
  store i16 %v, ptr %p, align 1
  ret void
}
define void @tgt.proved.stored_back(ptr noundef %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

define ptr @src.wrong.nobuiltin_dropped() {
  %p = call ptr @malloc(i64 1) nobuiltin
  ret ptr %p
}
define ptr @tgt.wrong.nobuiltin_dropped() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}
