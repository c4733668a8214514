define i1 @entry(i8 %x) #0 {
  ret i1 undef
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
