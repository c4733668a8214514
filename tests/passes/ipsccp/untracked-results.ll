; RUN: -passes=ipsccp<no-func-spec>
; None of the first three bodies says what a call of it returns. A hidden definition cannot be overridden.
define internal i8 @naked() naked {
  unreachable
}

define internal i8 @coroutine() presplitcoroutine {
  unreachable
}

define i8 @overridable() {
  ret i8 1
}

define hidden i8 @hidden() {
  ret i8 2
}

define i8 @entry(i2 noundef %which) {
  switch i2 %which, label %plain [ i2 1, label %naked  i2 -2, label %coroutine ]
naked:
  %a = call i8 @naked()
  ret i8 %a
coroutine:
  %b = call i8 @coroutine()
  ret i8 %b
plain:
  %c = call i8 @overridable()
  %d = call i8 @hidden()
  %r = xor i8 %c, %d
  ret i8 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}

; EXPECT:
; applied: ipsccp: @entry: other values replaced by constants: 1
; refused: ipsccp: @naked: result not tracked: the function is naked
; refused: ipsccp: @coroutine: result not tracked: a coroutine gets its returns when it is split
; refused: ipsccp: @overridable: result not tracked: the linker may choose another definition
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; refused: ipsccp: @entry: result not tracked: the linker may choose another definition
; define internal i8 @naked() #0 {
;   unreachable
; }
;
; define internal i8 @coroutine() #1 {
;   unreachable
; }
;
; define i8 @overridable() {
;   ret i8 1
; }
;
; define hidden i8 @hidden() {
;   ret i8 2
; }
;
; define i8 @entry(i2 noundef %which) {
;   switch i2 %which, label %plain [
;     i2 1, label %naked
;     i2 -2, label %coroutine
;   ]
;
; naked:
;   %a = call i8 @naked()
;   ret i8 %a
;
; coroutine:
;   %b = call i8 @coroutine()
;   ret i8 %b
;
; plain:
;   %c = call i8 @overridable()
;   %d = call i8 @hidden()
;   %r = xor i8 %c, 2
;   ret i8 %r
; }
;
; attributes #0 = { naked }
; attributes #1 = { presplitcoroutine }
;
; !llvm.module.flags = !{!0}
;
; !0 = !{i32 1, !"SemanticInterposition", i32 1}
