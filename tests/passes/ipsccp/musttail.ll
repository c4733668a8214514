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
