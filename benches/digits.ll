; Counts the digits of the numbers below 100,000: calls, divisions, loads and stores.
@counts = global [10 x i32] zeroinitializer

define internal void @count(i32 %n) {
  %digit = urem i32 %n, 10
  %slot = getelementptr inbounds i32, ptr @counts, i32 %digit
  %old = load i32, ptr %slot
  %new = add nuw i32 %old, 1
  store i32 %new, ptr %slot
  %rest = udiv i32 %n, 10
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %again, label %done

again:
  call void @count(i32 %rest)
  ret void

done:
  ret void
}

define i32 @main() {
entry:
  br label %loop

loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @count(i32 %n)
  %next = add nuw i32 %n, 1
  %more = icmp ult i32 %next, 100000
  br i1 %more, label %loop, label %done

done:
  ret i32 0
}
