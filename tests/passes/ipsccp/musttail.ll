; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-musttail-result-replaced
; The ret after a musttail call must return the call, so its callee must go on returning the value.
@seen = global i32 0

define internal i32 @record(i32 %x) {
  store i32 %x, ptr @seen
  ret i32 7
}

define i32 @forward(i32 %x) {
  %r = musttail call i32 @record(i32 %x)
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %r = call i32 @forward(i32 %x)
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @entry: other values replaced by constants: 1
; refused: ipsccp: @forward: arguments not tracked: other modules can call it
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; refused: ipsccp: @record: constant result still returned: a musttail or attached call uses it
; @seen = global i32 0
;
; define internal i32 @record(i32 %x) {
;   store i32 %x, ptr @seen, align 4
;   ret i32 7
; }
;
; define i32 @forward(i32 %x) {
;   %r = musttail call i32 @record(i32 %x)
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %r = call i32 @forward(i32 %x)
;   ret i32 7
; }
