define void @entry(ptr %p) {
  call void @may_unwind()
  %rest = getelementptr i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 16, i1 false)
  ret void
}

declare void @may_unwind() #0

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1

attributes #0 = { memory(none) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: write) }
