; KIND: value
; after.ll is LLVM 22's output for -passes=ipsccp<func-spec> -force-specialization. Model-labelled:
; entry(n) returns 9 before and 1 after for every small n, such as 0 or 2. The stack slot passed as
; the readonly parameter is replaced by a constant global, although the same slot is written through
; the second parameter, which LangRef 'readonly' allows.

define internal i32 @walk(i32* readonly %in, i32* %out, i32 %n) {
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %base, label %step
base:
  store i32 9, i32* %out
  %v = load i32, i32* %in
  ret i32 %v
step:
  %m = sub i32 %n, 1
  %r = call i32 @walk(i32* %in, i32* %out, i32 %m)
  ret i32 %r
}

define i32 @entry(i32 %n) {
  %slot = alloca i32
  store i32 1, i32* %slot
  %r = call i32 @walk(i32* %slot, i32* %slot, i32 %n)
  ret i32 %r
}
