; after.ll is LLVM 22's output for -passes=ipsccp. Model-labelled: The internal @mode only ever
; holds 4, so it is deleted with its stores, and the body of @complain, which is never called,
; becomes unreachable. @entry still returns 4 * x and @log is never written.

@mode = internal global i32 4
@log = global i32 0

define void @reset() {
  store i32 4, i32* @mode
  ret void
}

define internal void @complain(i32 %x) {
  store i32 %x, i32* @log
  ret void
}

define i32 @entry(i32 %x) {
start:
  %m = load i32, i32* @mode
  %odd = icmp ne i32 %m, 4
  br i1 %odd, label %warn, label %done
warn:
  call void @complain(i32 %x)
  store i32 0, i32* @mode
  br label %done
done:
  %r = mul i32 %m, %x
  ret i32 %r
}
