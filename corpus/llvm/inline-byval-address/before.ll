; RUN: opt -S -passes=inline
; RELEASES: 16 19 22
; KIND: value
; CAUSE: The copy for a byval parameter is left out if the callee only reads memory, although the callee compares its address.
; FOUND: fuzz against default<O3>

@g = global i32 0

define internal i1 @is_g(ptr byval(i32) %copy) memory(none) {
  %same = icmp eq ptr %copy, @g
  ret i1 %same
}

define i1 @entry() {
  %r = call i1 @is_g(ptr byval(i32) @g)
  ret i1 %r
}
