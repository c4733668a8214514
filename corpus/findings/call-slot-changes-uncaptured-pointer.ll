; What a quiet call wrote depended on the address of an argument that it may not capture.

declare void @u(ptr sret(i64) captures(none)) #0

define void @f(ptr noalias writable sret(i64) align 8 dereferenceable(8) %p) {
  %t = alloca i64, align 8
  call void @u(ptr sret(i64) %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

attributes #0 = { nounwind willreturn memory(argmem: write) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
