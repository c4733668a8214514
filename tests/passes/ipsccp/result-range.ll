; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-result-range-inclusive
define internal i32 @pick(i1 %c) {
  %r = select i1 %c, i32 3, i32 6
  ret i32 %r
}

define i32 @entry(i1 %c) {
  %r = call i32 @pick(i1 %c)
  ret i32 %r
}
