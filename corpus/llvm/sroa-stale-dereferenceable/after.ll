define i64 @entry() {
  %slot.sroa.0 = alloca [9 x i8], align 8
  %slot.sroa.0.1.next.sroa_idx3 = getelementptr inbounds i8, ptr %slot.sroa.0, i64 1
  call void @llvm.memmove.p0.p0.i32(ptr align 1 %slot.sroa.0.1.next.sroa_idx3, ptr align 8 dereferenceable(16) %slot.sroa.0, i32 3, i1 false)
  %slot.sroa.0.1.next.sroa_idx2 = getelementptr inbounds i8, ptr %slot.sroa.0, i64 1
  %slot.sroa.0.1.slot.sroa.0.1.r = load i64, ptr %slot.sroa.0.1.next.sroa_idx2, align 1
  ret i64 %slot.sroa.0.1.slot.sroa.0.1.r
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p0.p0.i32(ptr writeonly captures(none), ptr readonly captures(none), i32, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
