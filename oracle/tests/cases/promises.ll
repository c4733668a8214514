; The target is held to the promises that it gains, and the source has the freedom of its own.

@kept = global ptr null
declare void @unknown()
declare void @other()
declare void @quiet() nosync
declare ptr @malloc(i64)
declare void @free(ptr)

define internal i8 @one() {
  ret i8 1
}
define internal i8 @two() {
  ret i8 2
}
define internal void @apply(ptr %f) {
  call void %f()
  ret void
}
define internal void @again() {
  call void @apply(ptr @nothing)
  ret void
}
define internal void @again_norecurse() norecurse {
  call void @apply(ptr @nothing)
  ret void
}
define internal void @nothing() {
  ret void
}

define ptr @src.new-ub.captured_by_return(ptr %p) {
  ret ptr %p
}
define ptr @tgt.new-ub.captured_by_return(ptr captures(none) %p) {
  ret ptr %p
}

define ptr @src.agree.captured_by_return_alone(ptr %p) {
  ret ptr %p
}
define ptr @tgt.agree.captured_by_return_alone(ptr captures(ret: address, provenance) %p) {
  ret ptr %p
}

define void @src.new-ub.captured_by_a_store(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}
define void @tgt.new-ub.captured_by_a_store(ptr captures(none) %p) {
  store ptr %p, ptr @kept
  ret void
}

define void @src.agree.stored_for_a_while(ptr %p) {
  store ptr %p, ptr @kept
  store ptr null, ptr @kept
  ret void
}
define void @tgt.agree.stored_for_a_while(ptr captures(none) %p) {
  store ptr %p, ptr @kept
  store ptr null, ptr @kept
  ret void
}

define void @src.new-ub.captured_by_a_volatile_access(ptr %p) {
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt.new-ub.captured_by_a_volatile_access(ptr captures(none) %p) {
  store volatile i8 1, ptr %p
  ret void
}

define void @src.new-ub.written_through_a_read_only_copy(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  store i8 1, ptr %q
  ret void
}
define void @tgt.new-ub.written_through_a_read_only_copy(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s, !captures !1
  %q = load ptr, ptr %s
  store i8 1, ptr %q
  ret void
}

define void @src.agree.read_through_a_read_only_copy(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  %v = load i8, ptr %q
  ret void
}
define void @tgt.agree.read_through_a_read_only_copy(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s, !captures !1
  %q = load ptr, ptr %s
  %v = load i8, ptr %q
  ret void
}

define void @src.new-ub.volatile_needs_inaccessible_memory(ptr %p) {
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt.new-ub.volatile_needs_inaccessible_memory(ptr %p) memory(argmem: readwrite) {
  store volatile i8 1, ptr %p
  ret void
}

define void @src.agree.volatile_has_inaccessible_memory(ptr %p) {
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt.agree.volatile_has_inaccessible_memory(ptr %p) memory(argmem: readwrite, inaccessiblemem: readwrite) {
  store volatile i8 1, ptr %p
  ret void
}

define void @src.new-ub.initialized_by_a_volatile_store(ptr %p) {
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt.new-ub.initialized_by_a_volatile_store(ptr initializes((0, 1)) %p) {
  store volatile i8 1, ptr %p
  ret void
}

define void @src.new-ub.initialized_by_an_atomic_store(ptr %p) {
  store atomic i8 1, ptr %p unordered, align 1
  ret void
}
define void @tgt.new-ub.initialized_by_an_atomic_store(ptr initializes((0, 1)) %p) {
  store atomic i8 1, ptr %p unordered, align 1
  ret void
}

define void @src.agree.initialized_before_a_volatile_store(ptr %p) {
  store i8 0, ptr %p
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt.agree.initialized_before_a_volatile_store(ptr initializes((0, 1)) %p) {
  store i8 0, ptr %p
  store volatile i8 1, ptr %p
  ret void
}

define i8 @src.agree.writable_allows_a_store(ptr noalias writable dereferenceable(1) %p, ptr noundef %q) {
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt.agree.writable_allows_a_store(ptr noalias writable dereferenceable(1) %p, ptr noundef %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src.new-ub.writable_stores_on_entry(ptr noalias dereferenceable(1) %p, ptr noundef %q) {
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt.new-ub.writable_stores_on_entry(ptr noalias writable dereferenceable(1) %p, ptr noundef %q) {
  %r = load i8, ptr %q
  ret i8 %r
}

define ptr @src.new-ub.result_is_an_argument(ptr %p) {
  ret ptr %p
}
define noalias ptr @tgt.new-ub.result_is_an_argument(ptr %p) {
  ret ptr %p
}

define ptr @src.agree.result_is_fresh() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define noalias ptr @tgt.agree.result_is_fresh() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define ptr @src.new-ub.result_is_kept() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @kept
  ret ptr %p
}
define noalias ptr @tgt.new-ub.result_is_kept() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @kept
  ret ptr %p
}

define i8 @src.new-ub.creates_poison(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}
define i8 @tgt.new-ub.creates_poison(i8 %x) nocreateundeforpoison {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

define i8 @src.agree.passes_poison_on(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}
define i8 @tgt.agree.passes_poison_on(i8 %x) nocreateundeforpoison {
  %r = add i8 %x, 1
  ret i8 %r
}

define i8 @src.new-ub.callee_is_not_listed(i1 %c) {
  %f = select i1 %c, ptr @one, ptr @two
  %r = call i8 %f()
  ret i8 %r
}
define i8 @tgt.new-ub.callee_is_not_listed(i1 %c) {
  %f = select i1 %c, ptr @one, ptr @two
  %r = call i8 %f(), !callees !2
  ret i8 %r
}

define i8 @src.agree.listed_callee_is_promoted(i1 %c) {
  %f = select i1 %c, ptr @one, ptr @two
  %r = call i8 %f(), !callees !2
  ret i8 %r
}
define i8 @tgt.agree.listed_callee_is_promoted(i1 %c) {
  ret i8 1
}

define void @src.new-ub.freed_after_nofree() {
  %p = call ptr @malloc(i64 4)
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  call void @free(ptr %p)
  ret void
}
define void @tgt.new-ub.freed_after_nofree() {
  %p = call ptr @malloc(i64 4)
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr, !nofree !0
  call void @free(ptr %p)
  ret void
}

define void @src.new-ub.nosync_with_release(ptr %p) {
  store atomic i8 1, ptr %p release, align 1
  ret void
}
define void @tgt.new-ub.nosync_with_release(ptr %p) nosync {
  store atomic i8 1, ptr %p release, align 1
  ret void
}

define void @src.new-ub.nosync_with_fence(ptr %p) {
  fence seq_cst
  ret void
}
define void @tgt.new-ub.nosync_with_fence(ptr %p) nosync {
  fence seq_cst
  ret void
}

define void @src.new-ub.nosync_with_unknown_callee(ptr %p) {
  call void @unknown()
  ret void
}
define void @tgt.new-ub.nosync_with_unknown_callee(ptr %p) nosync {
  call void @unknown()
  ret void
}

define void @src.agree.nosync_with_monotonic(ptr %p) {
  store atomic i8 1, ptr %p monotonic, align 1
  ret void
}
define void @tgt.agree.nosync_with_monotonic(ptr %p) nosync {
  store atomic i8 1, ptr %p monotonic, align 1
  ret void
}

define void @src.agree.nosync_with_nosync_callee(ptr %p) {
  call void @quiet()
  ret void
}
define void @tgt.agree.nosync_with_nosync_callee(ptr %p) nosync {
  call void @quiet()
  ret void
}

define void @src.agree.unordered_is_no_progress(ptr %p) mustprogress {
  br label %l
l:
  %v = load atomic i8, ptr %p unordered, align 1
  %c = icmp eq i8 %v, 0
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt.agree.unordered_is_no_progress(ptr %p) mustprogress {
  ret void
}

define void @src.events.acquire_is_progress(ptr %p) mustprogress {
  br label %l
l:
  %v = load atomic i8, ptr %p acquire, align 1
  %c = icmp eq i8 %v, 0
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt.events.acquire_is_progress(ptr %p) mustprogress {
  ret void
}

define void @src.new-ub.convention_of_a_declaration() {
  call void @unknown()
  ret void
}
define void @tgt.new-ub.convention_of_a_declaration() {
  call fastcc void @unknown()
  ret void
}

define void @src.new-ub.convention_of_a_callback(ptr noundef %f) {
  call void %f()
  ret void
}
define void @tgt.new-ub.convention_of_a_callback(ptr noundef %f) {
  call fastcc void %f()
  ret void
}

define void @src.agree.callback_has_any_convention(ptr noundef %f) {
  %x = add i8 0, 0
  call fastcc void %f()
  ret void
}
define void @tgt.agree.callback_has_any_convention(ptr noundef %f) {
  call fastcc void %f()
  ret void
}

define void @src.new-ub.inside_a_cycle() {
  call void @apply(ptr @again)
  ret void
}
define void @tgt.new-ub.inside_a_cycle() {
  call void @apply(ptr @again_norecurse)
  ret void
}

define void @src.agree.above_a_cycle() {
  call void @apply(ptr @again)
  ret void
}
define void @tgt.agree.above_a_cycle() norecurse {
  call void @apply(ptr @again)
  ret void
}

define void @src.events.one_of_two_callees_is_promoted(ptr noundef %f) {
  call void %f(), !callees !3
  ret void
}
define void @tgt.events.one_of_two_callees_is_promoted(ptr noundef %f) {
  call void @unknown()
  ret void
}

!0 = !{}
!1 = !{!"address", !"read_provenance"}
!2 = !{ptr @one}
!3 = !{ptr @unknown, ptr @other}

define i1 @src.unsupported.address_compared(ptr %p, ptr %q) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt.unsupported.address_compared(ptr captures(none) %p, ptr %q) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

define i1 @src.unsupported.address_cast(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %r = icmp ult i64 %i, 99
  ret i1 %r
}
define i1 @tgt.unsupported.address_cast(ptr captures(address_is_null) %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %r = icmp ult i64 %i, 99
  ret i1 %r
}

define i1 @src.agree.address_compared_with_null(ptr %p, ptr %q) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt.agree.address_compared_with_null(ptr captures(address_is_null) %p, ptr %q) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @src.unsupported.address_loaded_as_a_number(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %i = load i64, ptr %slot
  %r = icmp ult i64 %i, 99
  ret i1 %r
}
define i1 @tgt.unsupported.address_loaded_as_a_number(ptr captures(none) %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %i = load i64, ptr %slot
  %r = icmp ult i64 %i, 99
  ret i1 %r
}

define i1 @src.unsupported.copy_of_address_compared(ptr %p, ptr %q) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %copy = load ptr, ptr %slot
  %r = icmp eq ptr %copy, %q
  ret i1 %r
}
define i1 @tgt.unsupported.copy_of_address_compared(ptr captures(none) %p, ptr %q) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %copy = load ptr, ptr %slot
  %r = icmp eq ptr %copy, %q
  ret i1 %r
}

; The lanes that `initializes` makes poison spoil no other.
define i8 @src.agree.wider_load_into_uninitialized_bytes(ptr dereferenceable(2) initializes((1, 2)) %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.agree.wider_load_into_uninitialized_bytes(ptr dereferenceable(2) initializes((1, 2)) %p) {
  %both = load <2 x i8>, ptr %p, align 1
  %r = extractelement <2 x i8> %both, i32 0
  ret i8 %r
}

define i8 @src.value.wider_number_from_uninitialized_bytes(ptr dereferenceable(2) initializes((1, 2)) %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.value.wider_number_from_uninitialized_bytes(ptr dereferenceable(2) initializes((1, 2)) %p) {
  %both = load i16, ptr %p, align 1
  %r = trunc i16 %both to i8
  ret i8 %r
}

define i8 @src.agree.load_speculated_beside_noalias(ptr noalias %p, ptr dereferenceable(1) %q, i1 noundef %c) {
  store i8 0, ptr %p
  br i1 %c, label %read, label %skip
read:
  %r = load i8, ptr %q
  ret i8 %r
skip:
  ret i8 0
}
define i8 @tgt.agree.load_speculated_beside_noalias(ptr noalias %p, ptr dereferenceable(1) %q, i1 noundef %c) {
  store i8 0, ptr %p
  %read = load i8, ptr %q
  %r = select i1 %c, i8 %read, i8 0
  ret i8 %r
}

define void @src.new-ub.noalias_gained_beside_a_load(ptr %p, ptr dereferenceable(1) %q) {
  store i8 0, ptr %p
  load i8, ptr %q
  ret void
}
define void @tgt.new-ub.noalias_gained_beside_a_load(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 0, ptr %p
  load i8, ptr %q
  ret void
}

; Whichever an undef picks, it is the same object.
define i8 @src.agree.undef_picks_between_equal_parameters(ptr noundef %p) {
  %r = call i8 @pick.plain(ptr %p, ptr %p)
  ret i8 %r
}
define i8 @tgt.agree.undef_picks_between_equal_parameters(ptr noundef %p) {
  %r = call i8 @pick.readonly(ptr %p, ptr %p)
  ret i8 %r
}
define internal i8 @pick.plain(ptr %p, ptr %q) {
  %either = select i1 undef, ptr %p, ptr %q
  %r = load i8, ptr %either
  ret i8 %r
}
define internal i8 @pick.readonly(ptr readonly %p, ptr readonly %q) {
  %either = select i1 undef, ptr %p, ptr %q
  %r = load i8, ptr %either
  ret i8 %r
}

define i8 @src.new-ub.equal_pointer_in_place_of_a_noalias_one(ptr noalias noundef %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  %same = icmp eq ptr %p, %q
  br i1 %same, label %read, label %skip
read:
  %r = load i8, ptr %p
  ret i8 %r
skip:
  ret i8 0
}
define i8 @tgt.new-ub.equal_pointer_in_place_of_a_noalias_one(ptr noalias noundef %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  %same = icmp eq ptr %p, %q
  br i1 %same, label %read, label %skip
read:
  %r = load i8, ptr %q
  ret i8 %r
skip:
  ret i8 0
}
