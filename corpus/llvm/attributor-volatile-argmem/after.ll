define void @entry(ptr nofree noundef align 4 %p) #0 {
  %unused = load volatile i32, ptr %p, align 4
  ret void
}

attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) }
