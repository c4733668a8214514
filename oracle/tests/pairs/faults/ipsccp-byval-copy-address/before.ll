; KIND: value
; after.ll is LLVM 22's output for -passes=ipsccp. Model-labelled: entry() returns 0 before and 1
; after. The byval parameter of a read-only function is treated as @cell itself, but it points to a
; hidden copy (LangRef 'byval'), whose address differs from that of @cell.

@cell = global i32 11, align 4

define internal i32 @is_cell(i32* byval(i32) align 4 %copy) readonly {
  %same = icmp eq i32* %copy, @cell
  %r = zext i1 %same to i32
  ret i32 %r
}

define i32 @entry() {
  %r = call i32 @is_cell(i32* byval(i32) align 4 @cell)
  ret i32 %r
}
