; KIND: new-ub
; after.ll is LLVM 22's output for -passes=ipsccp. Model-labelled: entry(9) returns 9 before: %q has
; the address of @other but is based on %slot, and %home leads back into %slot. The pass replaces %q
; by @other under the equality, so the store to %slot goes through a pointer based on @other, which
; is undefined behaviour (LangRef 'Pointer Aliasing Rules'). It holds for any memory layout.

@other = global i8 2

define i32 @entry(i8 %x) {
start:
  %slot = alloca i8
  store i8 1, i8* %slot
  %is = ptrtoint i8* %slot to i64
  %io = ptrtoint i8* @other to i64
  %there = sub i64 %io, %is
  %back = sub i64 %is, %io
  %q = getelementptr i8, i8* %slot, i64 %there
  %same = icmp eq i8* %q, @other
  br i1 %same, label %write, label %done
write:
  %home = getelementptr i8, i8* %q, i64 %back
  store i8 %x, i8* %home
  br label %done
done:
  %v = load i8, i8* %slot
  %r = zext i8 %v to i32
  ret i32 %r
}
