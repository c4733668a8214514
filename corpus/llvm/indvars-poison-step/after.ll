define i8 @entry(i8 %n, i8 %step) {
start:
  br label %loop

loop:
  br i1 false, label %loop, label %done

done:
  %0 = mul i8 %step, %n
  ret i8 %0
}
