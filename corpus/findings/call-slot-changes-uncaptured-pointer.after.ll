declare void @u(ptr sret(i64) captures(none)) local_unnamed_addr #0

define void @f(ptr noalias writable writeonly sret(i64) align 8 captures(none) dereferenceable(8) %p) local_unnamed_addr #0 {
  tail call void @u(ptr nonnull sret(i64) %p)
  ret void
}

attributes #0 = { mustprogress nounwind willreturn memory(argmem: write) }
