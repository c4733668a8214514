; RUN: -passes=ipsccp<no-func-spec>
; VERDICT: inconclusive unreached
; CATCHES: ipsccp-address-taken-ignored
; A call through a pointer, or with another type, may pass anything.
@table = internal constant [2 x ptr] [ptr @next, ptr @next]

define internal i32 @next(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal i32 @mistyped(i32 %x) {
  ret i32 %x
}

define i32 @entry(i1 %which, i32 %x) {
  %index = zext i1 %which to i64
  %slot = getelementptr ptr, ptr @table, i64 %index
  %f = load ptr, ptr %slot
  %a = call i32 @next(i32 1)
  %b = call i32 %f(i32 %x)
  %c = call i32 @mistyped(i32 3)
  %s = add i32 %a, %b
  %r = add i32 %s, %c
  ret i32 %r
}

define internal i64 @other_type() {
  %r = call i64 @mistyped(i64 9)
  ret i64 %r
}

; EXPECT:
; applied: ipsccp: @other_type: never called; dead blocks removed: 1
; refused: ipsccp: @next: arguments not tracked: its address is taken
; refused: ipsccp: @mistyped: arguments not tracked: its address is taken
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; @table = internal constant [2 x ptr] [ptr @next, ptr @next]
;
; define internal i32 @next(i32 %x) {
;   %r = add i32 %x, 1
;   ret i32 %r
; }
;
; define internal i32 @mistyped(i32 %x) {
;   ret i32 %x
; }
;
; define i32 @entry(i1 %which, i32 %x) {
;   %index = zext i1 %which to i64
;   %slot = getelementptr ptr, ptr @table, i64 %index
;   %f = load ptr, ptr %slot, align 8
;   %a = call i32 @next(i32 1)
;   %b = call i32 %f(i32 %x)
;   %c = call i32 @mistyped(i32 3)
;   %s = add i32 %a, %b
;   %r = add i32 %s, %c
;   ret i32 %r
; }
;
; define internal i64 @other_type() {
;   unreachable
; }
