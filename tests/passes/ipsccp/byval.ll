; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-byval-tracked
; %copy is not @cell, even where nothing writes to it.
@cell = global i32 11, align 4

define internal i1 @is_cell(ptr byval(i32) align 4 %copy) memory(read) {
  %same = icmp eq ptr %copy, @cell
  ret i1 %same
}

define i1 @entry() {
  %r = call i1 @is_cell(ptr byval(i32) align 4 @cell)
  ret i1 %r
}

; EXPECT:
; no change
