@g = global i32 0

define internal i32 @zero() #0 {
  store i32 1, ptr @g, align 4
  ret i32 undef
}

define void @entry() {
  %r = call noundef i32 @zero() #1
  call void @unknown(i32 noundef 0)
  ret void
}

declare void @unknown(i32)

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(write) }
attributes #1 = { nofree nosync nounwind willreturn memory(write) }
