; after.ll is LLVM 22's output for -passes=ipsccp<func-spec> -force-specialization -funcspec-for-
; literal-constant. Model-labelled: After, block %try branches on a comparison with undef and a call
; has gone from %retry, but both lie behind check(6), which never returns. entry(false, x) returns 3
; and entry(true, x) loops for ever in both.

define internal i32 @check(i32 %k) {
start:
  %ok = icmp eq i32 %k, 5
  br i1 %ok, label %good, label %stuck
stuck:
  br label %stuck
good:
  ret i32 3
}

define i32 @entry(i1 %risky, i32 %x) {
start:
  %a = call i32 @check(i32 5)
  br i1 %risky, label %try, label %done
try:
  %b = call i32 @check(i32 6)
  %odd = icmp ne i32 %b, 3
  br i1 %odd, label %retry, label %done
retry:
  %c = call i32 @check(i32 %x)
  br label %done
done:
  %r = phi i32 [ %a, %start ], [ %b, %try ], [ %c, %retry ]
  ret i32 %r
}
