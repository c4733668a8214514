define <4 x i32> @entry(ptr %p, <4 x i32> %a, <4 x i32> %b) {
  %loaded = load <4 x i32>, ptr %p, align 16
  %divisor = xor <4 x i32> zeroinitializer, %loaded
  %1 = shufflevector <4 x i32> %divisor, <4 x i32> %divisor, <4 x i32> <i32 3, i32 poison, i32 poison, i32 poison>
  %2 = shufflevector <4 x i32> %a, <4 x i32> zeroinitializer, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %3 = udiv <4 x i32> %2, %1
  %4 = shufflevector <4 x i32> %b, <4 x i32> zeroinitializer, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %loaded2 = load <4 x i32>, ptr %p, align 16
  %divisor2 = xor <4 x i32> zeroinitializer, %loaded2
  %5 = shufflevector <4 x i32> %divisor2, <4 x i32> %divisor2, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %6 = udiv <4 x i32> %4, %5
  %both = shufflevector <4 x i32> %3, <4 x i32> %6, <4 x i32> <i32 0, i32 4, i32 poison, i32 poison>
  ret <4 x i32> %both
}
