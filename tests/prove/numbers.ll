; The second word of a name says how the attempt at a proof must end. `wrong` is any difference
; that the solver finds, whether or not a run can be told to show it.

define i32 @src.proved.half(i32 %x) {
  %r = sdiv exact i32 %x, 2
  ret i32 %r
}
define i32 @tgt.proved.half(i32 %x) {
  %r = ashr i32 %x, 1
  ret i32 %r
}

define i32 @src.refuted.flag(i32 noundef %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}
define i32 @tgt.refuted.flag(i32 noundef %x) {
  %r = add nuw i32 %x, 1
  ret i32 %r
}

define i1 @src.refuted.select(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt.refuted.select(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i8 @src.refuted.two_uses_of_undef(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt.refuted.two_uses_of_undef(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src.proved.one_use_of_undef(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt.proved.one_use_of_undef(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src.wrong.frozen_undef() {
  %r = freeze i8 undef
  ret i8 %r
}
define i8 @tgt.wrong.frozen_undef() {
  ret i8 undef
}

define i8 @src.proved.frozen_poison() {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @tgt.proved.frozen_poison() {
  ret i8 77
}

define i8 @src.refuted.speculated_division(i8 noundef %x, i1 noundef %c) {
  br i1 %c, label %divide, label %skip
divide:
  %q = udiv i8 100, %x
  ret i8 %q
skip:
  ret i8 0
}
define i8 @tgt.refuted.speculated_division(i8 noundef %x, i1 noundef %c) {
  %q = udiv i8 100, %x
  %r = select i1 %c, i8 %q, i8 0
  ret i8 %r
}

define i8 @src.source-undefined.division(i8 noundef %x) {
  %zero = sub i8 %x, %x
  %r = udiv i8 1, %zero
  ret i8 %r
}
define i8 @tgt.source-undefined.division(i8 noundef %x) {
  ret i8 3
}

define i16 @src.proved.lanes(<2 x i8> noundef %v) {
  %s = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = bitcast <2 x i8> %s to i16
  ret i16 %r
}
define i16 @tgt.proved.lanes(<2 x i8> noundef %v) {
  %b = bitcast <2 x i8> %v to i16
  %r = call i16 @llvm.bswap.i16(i16 %b)
  ret i16 %r
}

define half @src.refuted.zero_sign(half noundef %x) {
  %r = fadd half %x, 0.0
  ret half %r
}
define half @tgt.refuted.zero_sign(half noundef %x) {
  ret half %x
}

define half @src.proved.negative_zero(half noundef %x) {
  %r = fadd half %x, -0.0
  ret half %r
}
define half @tgt.proved.negative_zero(half noundef %x) {
  ret half %x
}

define half @src.not-encoded.rewrite_flag(half noundef %x) {
  %r = fmul half %x, %x
  ret half %r
}
define half @tgt.not-encoded.rewrite_flag(half noundef %x) {
  %r = fmul reassoc half %x, %x
  ret half %r
}

define i8 @src.proved.short_loop(i8 noundef %x) {
entry:
  %n = and i8 %x, 7
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}
define i8 @tgt.proved.short_loop(i8 noundef %x) {
  %n = and i8 %x, 7
  ret i8 %n
}

; They agree, but nothing shows that past the last round that is unrolled.
define i8 @src.bound.long_loop(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}
define i8 @tgt.bound.long_loop(i8 noundef %n) {
  ret i8 %n
}

define void @src.refuted.endless_loop() {
  br label %loop
loop:
  br label %loop
}
define void @tgt.refuted.endless_loop() mustprogress {
  br label %loop
loop:
  br label %loop
}

define i8 @src.proved.division_by_a_constant(i8 noundef %x) {
  %r = srem i8 %x, -7
  ret i8 %r
}
define i8 @tgt.proved.division_by_a_constant(i8 noundef %x) {
  %q = sdiv i8 %x, 7
  %p = mul i8 %q, 7
  %r = sub i8 %x, %p
  ret i8 %r
}

; The multiplier is right for all but a few large numbers.
define i8 @src.refuted.division_by_a_constant(i8 noundef %x) {
  %r = udiv i8 %x, 7
  ret i8 %r
}
define i8 @tgt.refuted.division_by_a_constant(i8 noundef %x) {
  %w = zext i8 %x to i16
  %p = mul i16 %w, 147
  %s = lshr i16 %p, 10
  %r = trunc i16 %s to i8
  ret i8 %r
}

define half @src.wrong.order_of_zeros(half noundef %x, half noundef %y) {
  %r = call nnan half @llvm.minimum.f16(half %x, half %y)
  ret half %r
}
define half @tgt.wrong.order_of_zeros(half noundef %x, half noundef %y) {
  %r = call nnan half @llvm.minnum.f16(half %x, half %y)
  ret half %r
}

; The interpreter leaves an approximated result open, which is no disagreement with the prover.
define i1 @src.unconfirmed.open_choice(i8 noundef %x) {
  %r = call afn half @llvm.sqrt.f16(half 4.0)
  %is = fcmp oeq half %r, 2.0
  ret i1 %is
}
define i1 @tgt.unconfirmed.open_choice(i8 noundef %x) {
  ret i1 false
}
