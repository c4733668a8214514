define i32 @ignore(ptr nofree readnone captures(none) %p, i32 %x) #0 {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @entry(ptr nofree noundef nonnull writeonly align 4 captures(none) dereferenceable(4) %p, i32 %x) #1 {
  store i32 0, ptr %p, align 4
  %r = call range(i32 0, -1) i32 @ignore(ptr noalias nofree nonnull readnone align 4 captures(none) dereferenceable(4) undef, i32 %x) #2
  ret i32 %r
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #2 = { nofree nosync nounwind willreturn memory(none) }
