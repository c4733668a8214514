define float @entry(float %x) {
  %inner = call nsz float @llvm.fabs.f32(float %x)
  ret float %inner
}

declare float @llvm.fabs.f32(float) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
