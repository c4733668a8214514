; Provenance through memory and integers, and memory at integer addresses.

@a = global i32 3
@b = global i32 4
declare void @set(ptr initializes((0, 1))) nounwind memory(argmem: readwrite)

define i32 @src.agree.spilled_outside_its_object() {
  %x = ptrtoint ptr @a to i64
  %y = ptrtoint ptr @b to i64
  %d = sub i64 %y, %x
  %e = sub i64 %x, %y
  %p = getelementptr i8, ptr @a, i64 %d
  %q = getelementptr i8, ptr %p, i64 %e
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @tgt.agree.spilled_outside_its_object() {
  %x = ptrtoint ptr @a to i64
  %y = ptrtoint ptr @b to i64
  %d = sub i64 %y, %x
  %e = sub i64 %x, %y
  %p = getelementptr i8, ptr @a, i64 %d
  %s = alloca ptr
  store ptr %p, ptr %s
  %l = load ptr, ptr %s
  %q = getelementptr i8, ptr %l, i64 %e
  %r = load i32, ptr %q
  ret i32 %r
}

define i32 @src.new-ub.a_spill_changes_no_provenance() {
  %r = load i32, ptr @b
  ret i32 %r
}
define i32 @tgt.new-ub.a_spill_changes_no_provenance() {
  %x = ptrtoint ptr @a to i64
  %y = ptrtoint ptr @b to i64
  %d = sub i64 %y, %x
  %e = sub i64 %x, %y
  %p = getelementptr i8, ptr @a, i64 %d
  %s = alloca ptr
  store ptr %p, ptr %s
  %l = load ptr, ptr %s
  %r = load i32, ptr %l
  ret i32 %r
}

define i8 @src.agree.masked_outside_its_object(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.agree.masked_outside_its_object(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %low = and i64 %i, 65535
  %page = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -65536)
  %q = getelementptr i8, ptr %page, i64 %low
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src.agree.argument_through_an_integer(ptr noundef %p) memory(argmem: read) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.agree.argument_through_an_integer(ptr noundef %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %n = xor i64 %i, -1
  %j = xor i64 %n, -1
  %q = inttoptr i64 %j to ptr
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src.new-ub.global_through_an_integer() {
  %r = load i8, ptr @a
  ret i8 %r
}
define i8 @tgt.new-ub.global_through_an_integer() memory(argmem: read) {
  %i = ptrtoint ptr @a to i64
  %n = xor i64 %i, -1
  %j = xor i64 %n, -1
  %q = inttoptr i64 %j to ptr
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src.agree.noalias_through_an_integer(ptr noalias noundef %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.agree.noalias_through_an_integer(ptr noalias noundef %p) {
  store i8 1, ptr %p
  %i = ptrtoint ptr %p to i64
  %n = xor i64 %i, -1
  %j = xor i64 %n, -1
  %q = inttoptr i64 %j to ptr
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src.new-ub.another_pointer_through_an_integer(ptr noundef %p, ptr noundef %o) {
  store i8 1, ptr %p
  %i = ptrtoint ptr %o to i64
  %n = xor i64 %i, -1
  %j = xor i64 %n, -1
  %q = inttoptr i64 %j to ptr
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt.new-ub.another_pointer_through_an_integer(ptr noalias noundef %p, ptr noundef %o) {
  store i8 1, ptr %p
  %i = ptrtoint ptr %o to i64
  %n = xor i64 %i, -1
  %j = xor i64 %n, -1
  %q = inttoptr i64 %j to ptr
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src.new-ub.ptrtoaddr_exposes_nothing() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %p = inttoptr i64 %i to ptr
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.new-ub.ptrtoaddr_exposes_nothing() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoaddr ptr %a to i64
  %p = inttoptr i64 %i to ptr
  %r = load i8, ptr %p
  ret i8 %r
}

define i64 @src.agree.distance_by_ptrtoaddr() {
  %a = alloca [4 x i8]
  %e = getelementptr i8, ptr %a, i64 3
  %i = ptrtoaddr ptr %a to i64
  %j = ptrtoaddr ptr %e to i64
  %r = sub i64 %j, %i
  ret i64 %r
}
define i64 @tgt.agree.distance_by_ptrtoaddr() {
  ret i64 3
}

define i64 @src.value.wrong_distance_by_ptrtoaddr() {
  %a = alloca [4 x i8]
  %e = getelementptr i8, ptr %a, i64 3
  %i = ptrtoaddr ptr %a to i64
  %j = ptrtoaddr ptr %e to i64
  %r = sub i64 %j, %i
  ret i64 %r
}
define i64 @tgt.value.wrong_distance_by_ptrtoaddr() {
  ret i64 4
}

define i8 @src.agree.integer_address_forwarded(i8 %x) {
  store i8 %x, ptr inttoptr (i64 65536 to ptr)
  %r = load i8, ptr inttoptr (i64 65536 to ptr)
  ret i8 %r
}
define i8 @tgt.agree.integer_address_forwarded(i8 %x) {
  store i8 %x, ptr inttoptr (i64 65536 to ptr)
  ret i8 %x
}

define void @src.memory.integer_address_store_dropped(i8 %x) {
  store i8 %x, ptr inttoptr (i64 65536 to ptr)
  ret void
}
define void @tgt.memory.integer_address_store_dropped(i8 %x) {
  ret void
}

define i8 @src.value.integer_argument_load(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.value.integer_argument_load(i64 noundef %x) {
  ret i8 0
}

define void @src.unsupported.integer_address_beyond_the_model() {
  store i8 1, ptr inttoptr (i64 -65536 to ptr)
  ret void
}
define void @tgt.unsupported.integer_address_beyond_the_model() {
  ret void
}

define void @src.agree.device(i32 %x) {
  %y = add i32 %x, 0
  store volatile i32 %y, ptr inttoptr (i64 -65536 to ptr)
  ret void
}
define void @tgt.agree.device(i32 %x) {
  store volatile i32 %x, ptr inttoptr (i64 -65536 to ptr)
  ret void
}

define void @src.events.another_device(i32 %x) {
  store volatile i32 %x, ptr inttoptr (i64 -65536 to ptr)
  ret void
}
define void @tgt.events.another_device(i32 %x) {
  store volatile i32 %x, ptr inttoptr (i64 -65532 to ptr)
  ret void
}

define void @src.new-ub.dereferenceable_integer(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr
  ret void
}
define void @tgt.new-ub.dereferenceable_integer(i64 noundef %x) {
  %p = inttoptr i64 %x to ptr, !dereferenceable !0
  ret void
}

define i200 @src.agree.wide_undef(i1 %c) {
  %r = select i1 %c, i200 -1, i200 0
  ret i200 %r
}
define i200 @tgt.agree.wide_undef(i1 %c) {
  %r = sext i1 %c to i200
  ret i200 %r
}

define i128 @src.agree.wide_words_vary_together(i1 %c) {
  %x = zext i1 %c to i128
  %r = shl i128 %x, 7
  ret i128 %r
}
define i128 @tgt.agree.wide_words_vary_together(i1 %c) {
  %w = sext i1 %c to i128
  %r = call i128 @llvm.ctpop.i128(i128 %w)
  ret i128 %r
}

define void @src.unsupported.integer_address_is_initialized() {
  store i8 1, ptr inttoptr (i64 65536 to ptr)
  call void @set(ptr inttoptr (i64 65536 to ptr))
  ret void
}
define void @tgt.unsupported.integer_address_is_initialized() {
  call void @set(ptr inttoptr (i64 65536 to ptr))
  ret void
}

!0 = !{i64 1}
