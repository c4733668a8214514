; RUN: -passes=ipsccp<no-func-spec>
; An edge knows the cases that take it. One that the default takes too knows nothing.
define i4 @entry(i4 noundef %x) {
choose:
  switch i4 %x, label %shared [
    i4 1, label %shared
    i4 2, label %two
    i4 4, label %high
    i4 5, label %high
    i4 7, label %done
  ]
shared:
  ret i4 %x
two:
  ret i4 %x
high:
  %quarter = lshr i4 %x, 2
  %r = xor i4 %quarter, %x
  br label %done
done:
  %v = phi i4 [ %x, %choose ], [ %r, %high ]
  ret i4 %v
}

; EXPECT:
; applied: ipsccp: @entry: other values replaced by constants: 2, instructions removed: 1
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; define i4 @entry(i4 noundef %x) {
; choose:
;   switch i4 %x, label %shared [
;     i4 1, label %shared
;     i4 2, label %two
;     i4 4, label %high
;     i4 5, label %high
;     i4 7, label %done
;   ]
;
; shared:
;   ret i4 %x
;
; two:
;   ret i4 2
;
; high:
;   %r = xor i4 1, %x
;   br label %done
;
; done:
;   %v = phi i4 [ 7, %choose ], [ %r, %high ]
;   ret i4 %v
; }
