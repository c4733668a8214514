; The result of an unobservable call depended on the address of an argument that it may not capture.

declare i32 @u(ptr noalias readonly captures(none)) #0

define i32 @f(ptr noalias align 8 dereferenceable(8) %p) {
  %t = alloca i64, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %t, ptr align 8 %p, i64 8, i1 false)
  %v = call i32 @u(ptr %t)
  ret i32 %v
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

attributes #0 = { nounwind willreturn memory(argmem: read) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
