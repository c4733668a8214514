; RUN: -passes=ipsccp
; range and nonnull on parameters, calls and loads.
declare range(i32 0, 4) i32 @small()
declare ptr @pointer()

define i1 @entry(i32 range(i32 0, 8) %x, ptr %p) {
  %y = call i32 @small()
  %z = load i32, ptr %p, !range !0
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  %fits = icmp ult i32 %sum, 20
  %q = call nonnull ptr @pointer()
  %set = icmp ne ptr %q, null
  %r = and i1 %fits, %set
  ret i1 %r
}

!0 = !{i32 0, i32 2, i32 5, i32 10}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 6, instructions given flags: 2
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; declare range(i32 0, 4) i32 @small()
;
; declare ptr @pointer()
;
; define i1 @entry(i32 range(i32 0, 8) %x, ptr %p) {
;   %y = call i32 @small()
;   %q = call nonnull ptr @pointer()
;   ret i1 true
; }
