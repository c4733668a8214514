define i32 @f(i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %n, %loop ]
  %n = add i8 %i, 1
  %c = icmp ne i8 %n, 3
  br i1 %c, label %loop, label %done

done:
  ret i32 0
}
