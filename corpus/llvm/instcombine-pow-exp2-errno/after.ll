define float @entry(float %x) {
  %mul = fmul float %x, 2.000000e+00
  %exp2f = call float @exp2f(float %mul)
  ret float %exp2f
}

declare float @powf(float, float)

declare float @exp2f(float)
