define double @entry(double %x) {
  %r = call nsz double @llvm.maxnum.f64(double %x, double -1.000000e+00)
  ret double %r
}

declare double @fmax(double, double)

declare double @llvm.maxnum.f64(double, double) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
