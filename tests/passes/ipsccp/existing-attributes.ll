; RUN: -passes=ipsccp<no-func-spec>
; STATS
; An attribute is written only if it says more than those that are there.
@a = global i8 0
@b = global i8 0

define internal void @use(i8 range(i8 0, 100) %narrowed, i8 range(i8 1, 3) %same, i8 %may_be_undef, ptr %gains, ptr nonnull %has, ptr dereferenceable(1) %implied) {
  store i8 %narrowed, ptr %gains
  store i8 %same, ptr %has
  store i8 %may_be_undef, ptr %implied
  ret void
}

define void @entry() {
  call void @use(i8 1, i8 1, i8 1, ptr @a, ptr @a, ptr @a)
  call void @use(i8 2, i8 2, i8 undef, ptr @b, ptr @b, ptr @b)
  call void @use(i8 2, i8 2, i8 2, ptr @b, ptr @b, ptr @b)
  ret void
}

; EXPECT:
; applied: ipsccp: @use: recorded what its parameters or its result can be
; 2 ipsccp - range and nonnull attributes added
; @a = global i8 0
; @b = global i8 0
;
; define internal void @use(i8 range(i8 1, 3) %narrowed, i8 range(i8 1, 3) %same, i8 %may_be_undef, ptr nonnull %gains, ptr nonnull %has, ptr dereferenceable(1) %implied) {
;   store i8 %narrowed, ptr %gains, align 1
;   store i8 %same, ptr %has, align 1
;   store i8 %may_be_undef, ptr %implied, align 1
;   ret void
; }
;
; define void @entry() {
;   call void @use(i8 1, i8 1, i8 1, ptr @a, ptr @a, ptr @a)
;   call void @use(i8 2, i8 2, i8 undef, ptr @b, ptr @b, ptr @b)
;   call void @use(i8 2, i8 2, i8 2, ptr @b, ptr @b, ptr @b)
;   ret void
; }
