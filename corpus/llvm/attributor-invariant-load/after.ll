define i32 @get(ptr nofree readonly align 4 captures(none) %p) #0 {
  %field = getelementptr i8, ptr %p, i64 4
  %x = load i32, ptr %field, align 4, !invariant.load !0
  ret i32 %x
}

define i32 @entry(ptr nofree noundef nonnull align 4 captures(none) dereferenceable(8) %p) #1 {
  store i64 -1, ptr %p, align 4
  %x = call i32 @get(ptr nofree noundef nonnull readonly align 4 captures(none) dereferenceable(8) %p) #2
  ret i32 %x
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nofree nosync nounwind willreturn memory(read) }

!0 = !{}
