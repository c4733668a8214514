define double @entry(double %x) {
  ret double 0.000000e+00
}

declare double @llvm.copysign.f64(double, double) #0

declare double @llvm.fabs.f64(double) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
