; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-zapped-return-keeps-noundef
@last = global i32 0

define internal noundef i32 @record(i32 %x, i32 returned %code) {
  store i32 %x, ptr @last
  ret i32 %code
}

define i32 @entry(i32 %x) {
  %r = call noundef i32 @record(i32 %x, i32 returned 7)
  ret i32 %r
}
