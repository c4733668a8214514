; Pointers compare by object and offset. An internal object may change its name, not its identity.

@public = global [4 x i32] zeroinitializer
@slot = global ptr null
@a = internal global [4 x i32] zeroinitializer
@b = internal global [4 x i32] zeroinitializer
@small = internal global i32 0
@named = internal constant [3 x i8] c"hi\00"
@named.twin = internal constant [3 x i8] c"hi\00"
@text = private unnamed_addr constant [3 x i8] c"hi\00"
@text.twin = private unnamed_addr constant [3 x i8] c"hi\00"
@text.longer = private unnamed_addr constant [4 x i8] c"ohi\00"
@text.other = private unnamed_addr constant [3 x i8] c"ho\00"
@text.public = constant [3 x i8] c"hi\00"
declare void @take(ptr)
declare void @look(ptr readonly captures(none))
declare void @one()
declare void @two()
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @__errno_location()

define internal i32 @five() {
  ret i32 5
}
define internal i32 @five.clone() {
  ret i32 5
}
define internal i32 @six() {
  ret i32 6
}

define void @src.agree.internal_renamed() {
  call void @take(ptr @a)
  call void @take(ptr @a)
  ret void
}
define void @tgt.agree.internal_renamed() {
  call void @take(ptr @b)
  call void @take(ptr @b)
  ret void
}

define void @src.events.internals_merged() {
  call void @take(ptr @a)
  call void @take(ptr @b)
  ret void
}
define void @tgt.events.internals_merged() {
  call void @take(ptr @a)
  call void @take(ptr @a)
  ret void
}

define void @src.events.internal_split() {
  call void @take(ptr @a)
  call void @take(ptr @a)
  ret void
}
define void @tgt.events.internal_split() {
  call void @take(ptr @a)
  call void @take(ptr @b)
  ret void
}

define void @src.events.named_constants_merged() {
  call void @take(ptr @named)
  call void @take(ptr @named.twin)
  ret void
}
define void @tgt.events.named_constants_merged() {
  call void @take(ptr @named)
  call void @take(ptr @named)
  ret void
}

define void @src.agree.unnamed_constants_merged() {
  call void @take(ptr @text)
  call void @take(ptr @text.twin)
  ret void
}
define void @tgt.agree.unnamed_constants_merged() {
  call void @take(ptr @text)
  call void @take(ptr @text)
  ret void
}

define ptr @src.memory.other_constant() {
  ret ptr @text
}
define ptr @tgt.memory.other_constant() {
  ret ptr @text.other
}

define ptr @src.open-choice.constant_inside_another() {
  ret ptr @text
}
define ptr @tgt.open-choice.constant_inside_another() {
  ret ptr getelementptr (i8, ptr @text.longer, i64 1)
}

define ptr @src.open-choice.constant_merged_with_public() {
  ret ptr @text
}
define ptr @tgt.open-choice.constant_merged_with_public() {
  ret ptr @text.public
}

define ptr @src.value.offset_in_constant() {
  ret ptr @text
}
define ptr @tgt.value.offset_in_constant() {
  ret ptr getelementptr (i8, ptr @text, i64 1)
}

define ptr @src.value.offset_in_public() {
  ret ptr getelementptr (i8, ptr @public, i64 4)
}
define ptr @tgt.value.offset_in_public() {
  ret ptr getelementptr (i8, ptr @public, i64 8)
}

define ptr @src.value.internal_to_public() {
  ret ptr @a
}
define ptr @tgt.value.internal_to_public() {
  ret ptr @public
}

define ptr @src.value.public_to_internal() {
  ret ptr @public
}
define ptr @tgt.value.public_to_internal() {
  ret ptr @a
}

define ptr @src.value.other_declaration() {
  ret ptr @one
}
define ptr @tgt.value.other_declaration() {
  ret ptr @two
}

define ptr @src.value.function_to_data() {
  ret ptr @five
}
define ptr @tgt.value.function_to_data() {
  ret ptr @a
}

define ptr @src.value.other_argument(ptr noundef %p, ptr noundef %q) {
  ret ptr %p
}
define ptr @tgt.value.other_argument(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}

define ptr @src.value.errno_to_internal() {
  %r = call ptr @__errno_location()
  ret ptr %r
}
define ptr @tgt.value.errno_to_internal() {
  ret ptr @small
}

define ptr @src.value.object_to_null() {
  ret ptr @a
}
define ptr @tgt.value.object_to_null() {
  ret ptr null
}

define ptr @src.value.function_to_null() {
  ret ptr @one
}
define ptr @tgt.value.function_to_null() {
  ret ptr null
}

define ptr @src.value.null_to_object() {
  ret ptr null
}
define ptr @tgt.value.null_to_object() {
  ret ptr @a
}

define ptr @src.memory.smaller_object() {
  ret ptr @a
}
define ptr @tgt.memory.smaller_object() {
  ret ptr @small
}

define ptr @src.agree.function_cloned() {
  ret ptr @five
}
define ptr @tgt.agree.function_cloned() {
  ret ptr @five.clone
}

define ptr @src.value.returned_function_differs() {
  ret ptr @five
}
define ptr @tgt.value.returned_function_differs() {
  ret ptr @six
}

define void @src.value.stored_function_differs() {
  store ptr @five, ptr @slot
  ret void
}
define void @tgt.value.stored_function_differs() {
  store ptr @six, ptr @slot
  ret void
}

define void @src.memory.other_pointer_stored() {
  store ptr @public, ptr @slot
  ret void
}
define void @tgt.memory.other_pointer_stored() {
  store ptr @slot, ptr @slot
  ret void
}

define void @src.memory.other_offset_stored() {
  store ptr getelementptr (i8, ptr @public, i64 16), ptr @slot
  ret void
}
define void @tgt.memory.other_offset_stored() {
  store ptr getelementptr (i8, ptr @public, i64 20), ptr @slot
  ret void
}

define void @src.memory.other_argument_stored(ptr noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  store ptr %p, ptr @slot
  ret void
}
define void @tgt.memory.other_argument_stored(ptr noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  store ptr %q, ptr @slot
  ret void
}

define void @src.memory.behind_a_stored_pointer() {
  store ptr @a, ptr @slot
  store i32 1, ptr @a
  ret void
}
define void @tgt.memory.behind_a_stored_pointer() {
  store ptr @a, ptr @slot
  store i32 2, ptr @a
  ret void
}

define ptr @src.memory.returned_heap_differs() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  ret ptr %p
}
define ptr @tgt.memory.returned_heap_differs() {
  %p = call ptr @malloc(i64 4)
  store i32 2, ptr %p
  ret ptr %p
}

define ptr @src.memory.returned_heap_freed() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt.memory.returned_heap_freed() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  ret ptr %p
}

define void @src.agree.store_before_free_dropped() {
  %p = call ptr @malloc(i64 4)
  call void @take(ptr %p)
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt.agree.store_before_free_dropped() {
  %p = call ptr @malloc(i64 4)
  call void @take(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @src.agree.slots_share_memory() {
  %p = alloca i32
  %q = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @take(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %q)
  call void @take(ptr %q)
  call void @llvm.lifetime.end.p0(ptr %q)
  ret void
}
define void @tgt.agree.slots_share_memory() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @take(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @take(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

define void @src.open-choice.uncaptured_copy_to_original() {
  %p = alloca [3 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @text.public, i64 3, i1 false)
  call void @look(ptr %p)
  ret void
}
define void @tgt.open-choice.uncaptured_copy_to_original() {
  call void @look(ptr @text.public)
  ret void
}

define void @src.events.captured_copy_to_original() {
  %p = alloca [3 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @text.public, i64 3, i1 false)
  call void @take(ptr %p)
  ret void
}
define void @tgt.events.captured_copy_to_original() {
  call void @take(ptr @text.public)
  ret void
}

define void @src.events.offset_in_slot() {
  %p = alloca i64
  %q = getelementptr i8, ptr %p, i64 0
  call void @look(ptr %q)
  ret void
}
define void @tgt.events.offset_in_slot() {
  %p = alloca i64
  %q = getelementptr i8, ptr %p, i64 4
  call void @look(ptr %q)
  ret void
}

; Nothing fixes the address of a slot that is gone.
define ptr @src.open-choice.dangling_slot() {
  %p = alloca i32
  ret ptr %p
}
define ptr @tgt.open-choice.dangling_slot() {
  ret ptr @public
}

define i64 @src.value.address_of_other_object() {
  %r = ptrtoint ptr @public to i64
  ret i64 %r
}
define i64 @tgt.value.address_of_other_object() {
  %r = ptrtoint ptr @slot to i64
  ret i64 %r
}

define i64 @src.open-choice.end_may_meet_next_object() {
  %r = ptrtoint ptr getelementptr (i8, ptr @public, i64 16) to i64
  ret i64 %r
}
define i64 @tgt.open-choice.end_may_meet_next_object() {
  %r = ptrtoint ptr @slot to i64
  ret i64 %r
}

define i64 @src.open-choice.start_may_meet_an_end() {
  %r = ptrtoint ptr @slot to i64
  ret i64 %r
}
define i64 @tgt.open-choice.start_may_meet_an_end() {
  %r = ptrtoint ptr getelementptr (i8, ptr @public, i64 16) to i64
  ret i64 %r
}

define ptr @src.open-choice.outside_may_be_null() {
  ret ptr getelementptr (i8, ptr @public, i64 -4096)
}
define ptr @tgt.open-choice.outside_may_be_null() {
  ret ptr null
}

define i64 @src.agree.address_by_another_way(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
define i64 @tgt.agree.address_by_another_way(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %a = xor i64 %i, 85
  %b = xor i64 %a, 85
  ret i64 %b
}

define i64 @src.agree.address_by_a_shorter_way(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %a = xor i64 %i, 85
  %b = xor i64 %a, 85
  ret i64 %b
}
define i64 @tgt.agree.address_by_a_shorter_way(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i64 @src.value.address_changed(ptr noundef dereferenceable(1) %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
define i64 @tgt.value.address_changed(ptr noundef dereferenceable(1) %p) {
  %i = ptrtoint ptr %p to i64
  %a = xor i64 %i, 85
  ret i64 %a
}

define ptr @src.value.same_address_other_provenance(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %i, %j
  %e = getelementptr i8, ptr %q, i64 %d
  ret ptr %p
}
define ptr @tgt.value.same_address_other_provenance(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %i, %j
  %e = getelementptr i8, ptr %q, i64 %d
  ret ptr %e
}

define i64 @src.agree.provenance_is_no_part_of_a_number(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %i, %j
  %e = getelementptr i8, ptr %q, i64 %d
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
define i64 @tgt.agree.provenance_is_no_part_of_a_number(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %i, %j
  %e = getelementptr i8, ptr %q, i64 %d
  %r = ptrtoint ptr %e to i64
  ret i64 %r
}

; What these bytes spell depends on where the object lies.
define void @src.open-choice.pieces_of_two_pointers() {
  %p = alloca ptr
  store ptr @a, ptr %p
  store ptr @a, ptr @slot
  call void @llvm.memcpy.p0.p0.i64(ptr getelementptr (i8, ptr @slot, i64 2), ptr %p, i64 2, i1 false)
  ret void
}
define void @tgt.open-choice.pieces_of_two_pointers() {
  %p = alloca ptr
  store ptr @b, ptr %p
  store ptr @b, ptr @slot
  call void @llvm.memcpy.p0.p0.i64(ptr getelementptr (i8, ptr @slot, i64 2), ptr %p, i64 2, i1 false)
  ret void
}

define i64 @src.value.address_to_number(ptr noalias dereferenceable(1) %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
define i64 @tgt.value.address_to_number(ptr noalias dereferenceable(1) %p) {
  ret i64 12345
}

define i64 @src.value.number_to_address(ptr noalias dereferenceable(1) %p) {
  ret i64 12345
}
define i64 @tgt.value.number_to_address(ptr noalias dereferenceable(1) %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

define i64 @src.value.addresses_swapped(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
define i64 @tgt.value.addresses_swapped(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
