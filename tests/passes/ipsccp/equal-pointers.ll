; RUN: -passes=ipsccp
; CATCHES: ipsccp-equal-pointer-replaced
; %q has the address of @other and the provenance of %slot. It may be compared as @other, not used as it.
@other = global i8 2
@third = global i8 3

define i8 @entry(i8 %x) {
start:
  %slot = alloca i8
  store i8 1, ptr %slot
  %is = ptrtoint ptr %slot to i64
  %io = ptrtoint ptr @other to i64
  %there = sub i64 %io, %is
  %back = sub i64 %is, %io
  %q = getelementptr i8, ptr %slot, i64 %there
  %same = icmp eq ptr %q, @other
  br i1 %same, label %write, label %done
write:
  %home = getelementptr i8, ptr %q, i64 %back
  %is_third = icmp eq ptr %q, @third
  %y = select i1 %is_third, i8 0, i8 %x
  store i8 %y, ptr %home
  br label %done
done:
  %v = load i8, ptr %slot
  ret i8 %v
}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 3
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; @other = global i8 2
; @third = global i8 3
;
; define i8 @entry(i8 %x) {
; start:
;   %slot = alloca i8, align 1
;   store i8 1, ptr %slot, align 1
;   %is = ptrtoint ptr %slot to i64
;   %there = sub i64 ptrtoint (ptr @other to i64), %is
;   %back = sub i64 %is, ptrtoint (ptr @other to i64)
;   %q = getelementptr i8, ptr %slot, i64 %there
;   %same = icmp eq ptr %q, @other
;   br i1 %same, label %write, label %done
;
; write:
;   %home = getelementptr i8, ptr %q, i64 %back
;   store i8 %x, ptr %home, align 1
;   br label %done
;
; done:
;   %v = load i8, ptr %slot, align 1
;   ret i8 %v
; }
