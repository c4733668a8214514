define void @entry() {
  %unused = call double @pow(double 1.000000e+01, double 0xC0743FFFFFFFFFFF)
  ret void
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare double @pow(double, double) #0

attributes #0 = { mustprogress nocallback nofree nounwind willreturn memory(errnomem: write) }
