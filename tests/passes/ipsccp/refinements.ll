; RUN: -passes=ipsccp<no-func-spec>
; STATS
; Only operands that cannot be negative make an operation unsigned, or give it `nneg` or `nuw`.
@out = global [8 x i32] zeroinitializer

define void @non_negative(i8 noundef range(i8 0, 8) %x) {
  %p = getelementptr inbounds i32, ptr @out, i8 %x
  %signed = sitofp i8 %x to float
  store volatile float %signed, ptr %p
  %unsigned = uitofp i8 %x to float
  store volatile float %unsigned, ptr %p
  %rest = srem i8 %x, 3
  %wide = zext i8 %rest to i32
  %q = getelementptr i32, ptr @out, i8 %x
  store volatile i32 %wide, ptr %q
  ret void
}

define void @any_sign(i8 noundef range(i8 -4, 4) %x) {
  %p = getelementptr inbounds i32, ptr getelementptr (i8, ptr @out, i64 16), i8 %x
  %signed = sitofp i8 %x to float
  store volatile float %signed, ptr %p
  %unsigned = uitofp i8 %x to float
  store volatile float %unsigned, ptr %p
  %half = ashr i8 %x, 1
  %rest = srem i8 %half, 3
  %wide = zext i8 %rest to i32
  store volatile i32 %wide, ptr %p
  ret void
}

; The first mask keeps every bit that can be set, and the second does not.
define i8 @masks(i8 noundef range(i8 0, 8) %x) {
  %all = and i8 15, %x
  %some = and i8 %all, 3
  ret i8 %some
}

; EXPECT:
; applied: ipsccp: @non_negative: signed operations made unsigned: 2, instructions given flags: 3
; applied: ipsccp: @masks: instructions removed: 1
; refused: ipsccp: @non_negative: arguments not tracked: other modules can call it
; refused: ipsccp: @any_sign: arguments not tracked: other modules can call it
; refused: ipsccp: @masks: arguments not tracked: other modules can call it
; applied: ipsccp: @masks: recorded what its parameters or its result can be
; 1 ipsccp - instructions removed
; 2 ipsccp - signed operations made unsigned
; 3 ipsccp - instructions given flags
; 1 ipsccp - range and nonnull attributes added
; @out = global [8 x i32] zeroinitializer
;
; define void @non_negative(i8 noundef range(i8 0, 8) %x) {
;   %p = getelementptr inbounds nuw i32, ptr @out, i8 %x
;   %signed = uitofp nneg i8 %x to float
;   store volatile float %signed, ptr %p, align 4
;   %unsigned = uitofp nneg i8 %x to float
;   store volatile float %unsigned, ptr %p, align 4
;   %rest = urem i8 %x, 3
;   %wide = zext nneg i8 %rest to i32
;   %q = getelementptr i32, ptr @out, i8 %x
;   store volatile i32 %wide, ptr %q, align 4
;   ret void
; }
;
; define void @any_sign(i8 noundef range(i8 -4, 4) %x) {
;   %p = getelementptr inbounds i32, ptr getelementptr (i8, ptr @out, i64 16), i8 %x
;   %signed = sitofp i8 %x to float
;   store volatile float %signed, ptr %p, align 4
;   %unsigned = uitofp i8 %x to float
;   store volatile float %unsigned, ptr %p, align 4
;   %half = ashr i8 %x, 1
;   %rest = srem i8 %half, 3
;   %wide = zext i8 %rest to i32
;   store volatile i32 %wide, ptr %p, align 4
;   ret void
; }
;
; define range(i8 0, 4) i8 @masks(i8 noundef range(i8 0, 8) %x) {
;   %some = and i8 %x, 3
;   ret i8 %some
; }
