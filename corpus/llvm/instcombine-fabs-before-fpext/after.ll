define double @entry(float %x) {
  %1 = call float @llvm.fabs.f32(float %x)
  %r = fpext float %1 to double
  ret double %r
}

declare double @llvm.fabs.f64(double) #0

declare float @llvm.fabs.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
