; RUN: -passes=ipsccp<no-func-spec>
; A pointer is not null if it is dereferenceable, or a step from such a pointer that cannot wrap.
; Neither holds where null is a valid address.
define i1 @inbounds(ptr noundef dereferenceable(4) %p, i2 noundef %i) {
  %q = getelementptr inbounds i8, ptr %p, i2 %i
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i1 @may_wrap(ptr noundef nonnull %p, i2 noundef %i) {
  %q = getelementptr i8, ptr %p, i2 %i
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i1 @from_anywhere(ptr noundef %p, i2 noundef %i) {
  %q = getelementptr inbounds i8, ptr %p, i2 %i
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i1 @null_is_valid(ptr noundef dereferenceable(4) %p) null_pointer_is_valid {
  %slot = alloca i8
  %given = icmp eq ptr %p, null
  %own = icmp eq ptr %slot, null
  %r = or i1 %given, %own
  ret i1 %r
}

@held = global ptr @held

define i1 @loaded() {
  %p = load ptr, ptr @held, !nonnull !{}
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; A load from null is undefined behaviour, so only the other value arrives.
define i8 @load_from_null(i1 noundef %c) {
entry:
  br i1 %c, label %load, label %done
load:
  %v = load i8, ptr null
  br label %done
done:
  %r = phi i8 [ %v, %load ], [ 3, %entry ]
  ret i8 %r
}

; EXPECT:
; applied: ipsccp: @inbounds: instructions removed: 2
; applied: ipsccp: @loaded: instructions removed: 2
; applied: ipsccp: @load_from_null: instructions removed: 2
; refused: ipsccp: @inbounds: arguments not tracked: other modules can call it
; refused: ipsccp: @may_wrap: arguments not tracked: other modules can call it
; refused: ipsccp: @from_anywhere: arguments not tracked: other modules can call it
; refused: ipsccp: @null_is_valid: arguments not tracked: other modules can call it
; refused: ipsccp: @load_from_null: arguments not tracked: other modules can call it
; @held = global ptr @held
;
; define i1 @inbounds(ptr noundef dereferenceable(4) %p, i2 noundef %i) {
;   ret i1 false
; }
;
; define i1 @may_wrap(ptr nonnull noundef %p, i2 noundef %i) {
;   %q = getelementptr i8, ptr %p, i2 %i
;   %r = icmp eq ptr %q, null
;   ret i1 %r
; }
;
; define i1 @from_anywhere(ptr noundef %p, i2 noundef %i) {
;   %q = getelementptr inbounds i8, ptr %p, i2 %i
;   %r = icmp eq ptr %q, null
;   ret i1 %r
; }
;
; define i1 @null_is_valid(ptr noundef dereferenceable(4) %p) #0 {
;   %slot = alloca i8, align 1
;   %given = icmp eq ptr %p, null
;   %own = icmp eq ptr %slot, null
;   %r = or i1 %given, %own
;   ret i1 %r
; }
;
; define i1 @loaded() {
;   ret i1 false
; }
;
; define i8 @load_from_null(i1 noundef %c) {
; entry:
;   br i1 %c, label %load, label %done
;
; load:
;   br label %done
;
; done:
;   ret i8 3
; }
;
; attributes #0 = { null_pointer_is_valid }
