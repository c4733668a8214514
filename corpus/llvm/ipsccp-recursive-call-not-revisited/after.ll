@out = global i8 0

define internal void @shift(i32 %n, i8 %a, i8 %b) {
  %m = add i32 %n, -1
  %again = icmp ult i32 %m, 3
  br i1 %again, label %recurse, label %done

recurse:                                          ; preds = %0
  call void @shift(i32 %m, i8 0, i8 0)
  ret void

done:                                             ; preds = %0
  store i8 undef, ptr @out, align 1
  ret void
}

define void @entry(i32 %n) {
  call void @shift(i32 %n, i8 poison, i8 poison)
  ret void
}
