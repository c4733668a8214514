@size = global i64 0

define i1 @entry(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  %1 = icmp ne i64 %n, -1
  call void @llvm.assume(i1 %1)
  store i64 %n, ptr @size, align 4
  ret i1 false
}

declare ptr @malloc(i64) #0

declare i64 @llvm.objectsize.i64.p0(ptr, i1 immarg, i1 immarg, i1 immarg) #1

declare void @llvm.assume(i1 noundef) #2

attributes #0 = { allocsize(0) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
