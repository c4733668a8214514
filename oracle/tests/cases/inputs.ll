; Differences that only few inputs show.

@count = internal global i32 0
declare double @exp(double noundef)

define i1 @src.value.computed_constant(i64 %x) {
  %y = add i64 %x, 987654321
  %r = icmp eq i64 %y, 123456789123
  ret i1 %r
}
define i1 @tgt.value.computed_constant(i64 %x) {
  ret i1 false
}

define i1 @src.value.one_pair_of_bytes(i8 %x, i8 %y) {
  %a = mul i8 %x, 37
  %b = mul i8 %y, 91
  %c = xor i8 %a, 77
  %d = xor i8 %b, 12
  %e = or i8 %c, %d
  %r = icmp eq i8 %e, 0
  ret i1 %r
}
define i1 @tgt.value.one_pair_of_bytes(i8 %x, i8 %y) {
  ret i1 false
}

define i32 @src.value.aliased(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.value.aliased(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define void @src.new-ub.short_buffer(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
define void @tgt.new-ub.short_buffer(ptr %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

define void @src.new-ub.misaligned(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret void
}
define void @tgt.new-ub.misaligned(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret void
}

define i32 @src.value.linked(ptr %p) {
  %q = load ptr, ptr %p
  %s = load ptr, ptr %q
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @tgt.value.linked(ptr %p) {
  ret i32 0
}

define i32 @src.value.second_call() {
  %r = load i32, ptr @count
  store i32 1, ptr @count
  ret i32 %r
}
define i32 @tgt.value.second_call() {
  ret i32 0
}

define void @src.errno.guard_one_ulp_off(double noundef %x) {
  %r = call double @exp(double %x)
  ret void
}
define void @tgt.errno.guard_one_ulp_off(double noundef %x) {
  %high = fcmp ogt double %x, 0x40862E42FEFA39F0
  %low = fcmp olt double %x, -745.0
  %c = or i1 %high, %low
  br i1 %c, label %call, label %out
call:
  %r = call double @exp(double %x)
  br label %out
out:
  ret void
}

define void @src.agree.guard_exact(double noundef %x) {
  %r = call double @exp(double %x)
  ret void
}
define void @tgt.agree.guard_exact(double noundef %x) {
  %high = fcmp ogt double %x, 0x40862E42FEFA39EF
  %low = fcmp olt double %x, -745.0
  %c = or i1 %high, %low
  br i1 %c, label %call, label %out
call:
  %r = call double @exp(double %x)
  br label %out
out:
  ret void
}

; Only a sum within 3 of the limit shows the flag, and no constant is near it.
define i32 @src.value.flag_overflows_in_a_narrow_window(i32 noundef %x) {
  %a = add i32 %x, 123456789
  %b = xor i32 %a, 0
  %c = add i32 %b, 987654321
  %r = add i32 %c, 3
  ret i32 %r
}
define i32 @tgt.value.flag_overflows_in_a_narrow_window(i32 noundef %x) {
  %a = add i32 %x, 123456789
  %b = xor i32 %a, 0
  %c = add i32 %b, 987654321
  %r = add nsw i32 %c, 3
  ret i32 %r
}
