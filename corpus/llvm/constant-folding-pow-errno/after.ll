define float @entry() {
  ret float 0x7FF0000000000000
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare float @powf(float, float) #0

attributes #0 = { mustprogress nocallback nofree nounwind willreturn memory(errnomem: write) }
