define float @entry(float %x) #0 {
  %r = fmul float %x, -5.000000e-01
  ret float %r
}

attributes #0 = { "denormal-fp-math"="positive-zero,positive-zero" }
