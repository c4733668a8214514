; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-first-argument-matched, function-specialization-clone-loses-convention
; One clone for each distinct list of constants.
define internal fastcc i32 @line(i32 %slope, i32 %offset, i32 %x) {
  %scaled = mul i32 %x, %slope
  %r = add i32 %scaled, %offset
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call fastcc i32 @line(i32 3, i32 1, i32 %x)
  %b = call fastcc i32 @line(i32 3, i32 2, i32 %a)
  %c = call fastcc i32 @line(i32 3, i32 1, i32 %b)
  %d = call fastcc i32 @line(i32 5, i32 1, i32 %c)
  ret i32 %d
}

; EXPECT:
; applied: function-specialization: @line: specialized as @line.specialized.1 for %slope = 3, %offset = 1 (forced)
; applied: function-specialization: @line: specialized as @line.specialized.2 for %slope = 3, %offset = 2 (forced)
; applied: function-specialization: @line: specialized as @line.specialized.3 for %slope = 5, %offset = 1 (forced)
; applied: function-specialization: @line: never called; dead blocks removed: 1
; applied: function-specialization: @line: removed: every call now goes to a clone
; define i32 @entry(i32 %x) {
;   %a = call fastcc i32 @line.specialized.1(i32 3, i32 1, i32 %x)
;   %b = call fastcc i32 @line.specialized.2(i32 3, i32 2, i32 %a)
;   %c = call fastcc i32 @line.specialized.1(i32 3, i32 1, i32 %b)
;   %d = call fastcc i32 @line.specialized.3(i32 5, i32 1, i32 %c)
;   ret i32 %d
; }
;
; define internal fastcc i32 @line.specialized.1(i32 %slope, i32 %offset, i32 %x) {
;   %scaled = mul i32 %x, 3
;   %r = add i32 %scaled, 1
;   ret i32 %r
; }
;
; define internal fastcc i32 @line.specialized.2(i32 %slope, i32 %offset, i32 %x) {
;   %scaled = mul i32 %x, 3
;   %r = add i32 %scaled, 2
;   ret i32 %r
; }
;
; define internal fastcc i32 @line.specialized.3(i32 %slope, i32 %offset, i32 %x) {
;   %scaled = mul i32 %x, 5
;   %r = add i32 %scaled, 1
;   ret i32 %r
; }
