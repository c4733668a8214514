; Function Attrs: nofree nosync nounwind memory(none)
define void @entry(i1 %again, ptr readnone byval(i32) captures(none) %p) #0 {
  br i1 %again, label %recurse, label %done

recurse:                                          ; preds = %0
  call void @entry(i1 false, ptr byval(i32) %p)
  br label %done

done:                                             ; preds = %recurse, %0
  ret void
}

attributes #0 = { nofree nosync nounwind memory(none) }
