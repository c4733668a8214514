; What unknown functions and callers may do, and what they may rely on.

@_ZTIi = external constant ptr
@just_a_string = private constant [3 x i8] c"%s\00"
declare void @unknown()
declare void @use(ptr)
declare void @small(i8 signext)
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare i32 @chase(ptr) memory(read) nounwind willreturn
declare i32 @plain(ptr)
declare void @fill(ptr) memory(argmem: write) nounwind willreturn
declare i32 @get() memory(inaccessiblemem: read) nounwind willreturn
declare void @set() memory(inaccessiblemem: write) nounwind willreturn
declare i32 @divide(i32) memory(none) nounwind willreturn
declare i32 @total(i32) memory(none) speculatable
declare noalias ptr @grab(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="own"
declare ptr @regrab(ptr allocptr, i64) allockind("realloc,uninitialized") allocsize(1) "alloc-family"="own"
declare void @drop(ptr allocptr) allockind("free") "alloc-family"="own"
declare void @init(ptr initializes((0, 4)))
declare noalias ptr @lookup(i64) allocsize(0) memory(read) nounwind willreturn
declare void @take(i64)
declare i32 @sprintf(ptr, ptr, ...)
declare ptr @strcpy(ptr, ptr)
declare double @sqrt(double)
declare float @sqrtf(float)
declare i32 @personality(...)

define i32 @src.value.callee_reads_a_far_byte() {
  %a = alloca [5 x i64]
  store [5 x i64] [i64 0, i64 0, i64 0, i64 1, i64 0], ptr %a
  %r = call i32 @peek(ptr %a)
  ret i32 %r
}
define i32 @tgt.value.callee_reads_a_far_byte() {
  %a = alloca [5 x i64]
  store [5 x i64] zeroinitializer, ptr %a
  %r = call i32 @peek(ptr %a)
  ret i32 %r
}

define i32 @src.agree.callee_reads_the_same_bytes() {
  %a = alloca i64
  store i64 1, ptr %a
  %r = call i32 @peek(ptr %a)
  ret i32 %r
}
define i32 @tgt.agree.callee_reads_the_same_bytes() {
  %a = alloca i64
  store i32 1, ptr %a
  %b = getelementptr i8, ptr %a, i64 4
  store i32 0, ptr %b
  %r = call i32 @peek(ptr %a)
  ret i32 %r
}

define i32 @src.value.callee_follows_a_pointer() {
  %a = alloca i64
  %h = alloca ptr
  store i64 1, ptr %a
  store ptr %a, ptr %h
  %r = call i32 @chase(ptr %h)
  ret i32 %r
}
define i32 @tgt.value.callee_follows_a_pointer() {
  %a = alloca i64
  %h = alloca ptr
  store i64 2, ptr %a
  store ptr %a, ptr %h
  %r = call i32 @chase(ptr %h)
  ret i32 %r
}

define i32 @src.agree.argmem_follows_no_pointer() {
  %a = alloca i64
  %h = alloca ptr
  store i64 1, ptr %a
  store ptr %a, ptr %h
  %r = call i32 @peek(ptr %h)
  ret i32 %r
}
define i32 @tgt.agree.argmem_follows_no_pointer() {
  %a = alloca i64
  %h = alloca ptr
  store ptr %a, ptr %h
  %r = call i32 @peek(ptr %h)
  ret i32 %r
}

define i32 @src.value.only_the_call_says_that_it_reads() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i32 @plain(ptr %a) memory(read)
  ret i32 %r
}
define i32 @tgt.value.only_the_call_says_that_it_reads() {
  %a = alloca i8
  store i8 2, ptr %a
  %r = call i32 @plain(ptr %a) memory(read)
  ret i32 %r
}

define i8 @src.value.callee_writes_a_later_field() {
  %a = alloca i64
  store i64 0, ptr %a
  call void @fill(ptr %a)
  %b = getelementptr i8, ptr %a, i64 3
  %r = load i8, ptr %b
  ret i8 %r
}
define i8 @tgt.value.callee_writes_a_later_field() {
  ret i8 0
}

define i32 @src.value.hidden_state_changes() {
  call void @set()
  %r = call i32 @get()
  ret i32 %r
}
define i32 @tgt.value.hidden_state_changes() {
  %r = call i32 @get()
  call void @set()
  ret i32 %r
}

define i32 @src.agree.hidden_state_stays() {
  call void @set()
  %a = call i32 @get()
  %b = call i32 @get()
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt.agree.hidden_state_stays() {
  call void @set()
  ret i32 0
}

define void @src.new-ub.hidden_state_is_denied() {
  call void @set()
  ret void
}
define void @tgt.new-ub.hidden_state_is_denied() memory(argmem: readwrite) {
  call void @set()
  ret void
}

define i32 @src.new-ub.call_is_speculated(i32 noundef %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  ret i32 0
b:
  %r = call i32 @divide(i32 %x)
  ret i32 %r
}
define i32 @tgt.new-ub.call_is_speculated(i32 noundef %x) {
  %c = icmp eq i32 %x, 0
  %v = call i32 @divide(i32 %x)
  %r = select i1 %c, i32 0, i32 %v
  ret i32 %r
}

define i32 @src.agree.speculatable_call_is_speculated(i32 noundef %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  ret i32 0
b:
  %r = call i32 @total(i32 %x)
  ret i32 %r
}
define i32 @tgt.agree.speculatable_call_is_speculated(i32 noundef %x) {
  %c = icmp eq i32 %x, 0
  %v = call i32 @total(i32 %x)
  %r = select i1 %c, i32 0, i32 %v
  ret i32 %r
}

define void @src.new-ub.slot_is_less_aligned() {
  %a = alloca i64, align 16
  call void @use(ptr %a)
  ret void
}
define void @tgt.new-ub.slot_is_less_aligned() {
  %a = alloca i64, align 8
  call void @use(ptr %a)
  ret void
}

define void @src.agree.slot_is_more_aligned() {
  %a = alloca i64, align 8
  call void @use(ptr %a)
  ret void
}
define void @tgt.agree.slot_is_more_aligned() {
  %a = alloca i64, align 16
  call void @use(ptr %a)
  ret void
}

define void @src.memory.callee_reads_against_writeonly() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt.memory.callee_reads_against_writeonly() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr writeonly %a)
  ret void
}

define signext i8 @src.new-ub.entry_extends_otherwise() {
  ret i8 -1
}
define zeroext i8 @tgt.new-ub.entry_extends_otherwise() {
  ret i8 -1
}

define void @src.new-ub.entry_has_another_convention() {
  ret void
}
define fastcc void @tgt.new-ub.entry_has_another_convention() {
  ret void
}

define void @src.agree.call_repeats_its_callees_abi() {
  call void @small(i8 signext 1)
  ret void
}
define void @tgt.agree.call_repeats_its_callees_abi() {
  call void @small(i8 1)
  ret void
}

define void @src.new-ub.call_loses_an_extension(ptr noundef %f) {
  call void %f(i8 signext -1)
  ret void
}
define void @tgt.new-ub.call_loses_an_extension(ptr noundef %f) {
  call void %f(i8 -1)
  ret void
}

define void @src.events.bundle_is_dropped() {
  call void @unknown() ["deopt"(i32 1)]
  ret void
}
define void @tgt.events.bundle_is_dropped() {
  call void @unknown()
  ret void
}

define void @src.events.bundle_operand_differs() {
  call void @unknown() ["deopt"(i32 1)]
  ret void
}
define void @tgt.events.bundle_operand_differs() {
  call void @unknown() ["deopt"(i32 2)]
  ret void
}

define void @src.agree.bundle_operand_is_folded() {
  %x = add i32 1, 1
  call void @unknown() ["deopt"(i32 %x)]
  ret void
}
define void @tgt.agree.bundle_operand_is_folded() {
  call void @unknown() ["deopt"(i32 2)]
  ret void
}

define void @src.new-ub.store_to_read_only_memory(ptr noundef %p) {
  %v = load i8, ptr %p
  ret void
}
define void @tgt.new-ub.store_to_read_only_memory(ptr noundef %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define i8 @src.new-ub.equal_pointer_is_substituted(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %s = select i1 %c, ptr %p, ptr %q
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt.new-ub.equal_pointer_is_substituted(ptr noundef %p, ptr noundef %q) {
  %r = load i8, ptr %q
  ret i8 %r
}

define i1 @src.value.pointer_is_a_sentinel(ptr noundef %p) {
  %r = icmp eq ptr %p, inttoptr (i64 -1 to ptr)
  ret i1 %r
}
define i1 @tgt.value.pointer_is_a_sentinel(ptr noundef %p) {
  ret i1 false
}

define i8 @src.value.buffer_must_be_large(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 5000
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt.value.buffer_must_be_large(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 4999
  %r = load i8, ptr %q
  ret i8 %r
}

define i32 @src.value.variadic_argument(...) {
  %l = alloca [32 x i8], align 16
  call void @llvm.va_start.p0(ptr %l)
  %r = va_arg ptr %l, i32
  ret i32 %r
}
define i32 @tgt.value.variadic_argument(...) {
  ret i32 0
}

define i8 @src.value.volatile_load_gives_a_new_value(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %b
}
define i8 @tgt.value.volatile_load_gives_a_new_value(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %a
}

define void @src.events.volatile_load_becomes_a_float(ptr noundef %p) {
  %a = load volatile i32, ptr %p
  ret void
}
define void @tgt.events.volatile_load_becomes_a_float(ptr noundef %p) {
  %a = load volatile float, ptr %p
  ret void
}

define i8 @src.agree.custom_allocation_is_removed() {
  %p = call ptr @grab(i64 4)
  store i8 7, ptr %p
  %q = call ptr @regrab(ptr %p, i64 9)
  %r = load i8, ptr %q
  call void @drop(ptr %q)
  ret i8 %r
}
define i8 @tgt.agree.custom_allocation_is_removed() {
  ret i8 7
}

define i8 @src.new-ub.custom_allocation_is_used_after_free() {
  %p = call ptr @grab(i64 1)
  store i8 7, ptr %p
  call void @drop(ptr %p)
  ret i8 7
}
define i8 @tgt.new-ub.custom_allocation_is_used_after_free() {
  %p = call ptr @grab(i64 1)
  call void @drop(ptr %p)
  store i8 7, ptr %p
  ret i8 7
}

define i8 @src.value.typed_exception_is_caught() personality ptr @personality {
  invoke void @unknown() to label %a unwind label %b
a:
  ret i8 0
b:
  %e = landingpad { ptr, i32 } catch ptr @_ZTIi
  ret i8 1
}
define i8 @tgt.value.typed_exception_is_caught() personality ptr @personality {
  invoke void @unknown() to label %a unwind label %b
a:
  ret i8 0
b:
  %e = landingpad { ptr, i32 } catch ptr @_ZTIi
  ret i8 2
}

define float @src.value.two_arguments_at_extremes(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd float %a, %b
  %r = fmul float %s, %c
  ret float %r
}
define float @tgt.value.two_arguments_at_extremes(float noundef %a, float noundef %b, float noundef %c) {
  %s = fadd float %a, %b
  %r = fmul nnan float %s, %c
  ret float %r
}

define float @src.value.rounding_twice(i64 noundef %a) {
  %d = uitofp i64 %a to double
  %r = fptrunc double %d to float
  ret float %r
}
define float @tgt.value.rounding_twice(i64 noundef %a) {
  %r = uitofp i64 %a to float
  ret float %r
}

define void @src.agree.store_that_the_callee_overwrites(ptr noundef %p) {
  store i32 1, ptr %p
  call void @init(ptr %p)
  ret void
}
define void @tgt.agree.store_that_the_callee_overwrites(ptr noundef %p) {
  call void @init(ptr %p)
  ret void
}

define void @src.memory.store_past_what_the_callee_overwrites(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 8
  store i32 1, ptr %q
  call void @init(ptr %p)
  ret void
}
define void @tgt.memory.store_past_what_the_callee_overwrites(ptr noundef %p) {
  call void @init(ptr %p)
  ret void
}

define i8 @src.value.buffer_must_be_large_for_inbounds(ptr noundef %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 5000
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt.value.buffer_must_be_large_for_inbounds(ptr noundef %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4999
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src.agree.plain_load_is_forwarded_from_a_volatile_one(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt.agree.plain_load_is_forwarded_from_a_volatile_one(ptr noundef %p) {
  %a = load volatile i8, ptr %p
  ret i8 %a
}

define i8 @src.agree.store_is_forwarded_past_a_volatile_load(ptr noundef %p) {
  store i8 1, ptr %p
  %a = load volatile i8, ptr %p
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt.agree.store_is_forwarded_past_a_volatile_load(ptr noundef %p) {
  store i8 1, ptr %p
  %a = load volatile i8, ptr %p
  ret i8 1
}

define void @src.agree.pure_call_with_a_new_result_is_dropped() {
  %p = call ptr @lookup(i64 8)
  ret void
}
define void @tgt.agree.pure_call_with_a_new_result_is_dropped() {
  ret void
}

define i8 @src.value.scrambled_address_escapes() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = xor i64 %i, -1
  call void @take(i64 %j)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt.value.scrambled_address_escapes() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = xor i64 %i, -1
  call void @take(i64 %j)
  ret i8 1
}

define i8 @src.agree.address_is_scrambled_otherwise() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = xor i64 %i, -1
  call void @take(i64 %j)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt.agree.address_is_scrambled_otherwise() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %j = sub i64 -1, %i
  call void @take(i64 %j)
  %r = load i8, ptr %a
  ret i8 %r
}

define ptr @src.value.offset_leads_to_null(ptr nonnull %p) {
  %r = getelementptr i8, ptr %p, i64 -24
  ret ptr %r
}
define nonnull ptr @tgt.value.offset_leads_to_null(ptr nonnull %p) {
  %r = getelementptr i8, ptr %p, i64 -24
  ret ptr %r
}

define void @src.agree.sprintf_must_not_overlap_either(ptr noundef %d, ptr noundef %s) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %d, ptr @just_a_string, ptr %s)
  ret void
}
define void @tgt.agree.sprintf_must_not_overlap_either(ptr noundef %d, ptr noundef %s) {
  %r = call ptr @strcpy(ptr %d, ptr %s)
  ret void
}

define void @src.unsupported.volatile_fill_is_split() {
  %a = alloca i64
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 8, i1 true)
  ret void
}
define void @tgt.unsupported.volatile_fill_is_split() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 true)
  call void @llvm.memset.p0.i64(ptr %b, i8 0, i64 4, i1 true)
  ret void
}

define float @src.agree.root_is_narrowed_under_a_denormal_mode(float noundef %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %w = fpext float %x to double
  %s = call double @sqrt(double %w)
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt.agree.root_is_narrowed_under_a_denormal_mode(float noundef %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call float @sqrtf(float %x)
  ret float %r
}
