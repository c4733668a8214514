; RUN: opt -S -passes=vector-combine
; RELEASES: 22
; KIND: new-ub
; CAUSE: A shuffle with poison lanes is moved from the result of a udiv to its operands, so it divides by poison.
; FOUND: fuzz against the pass

define <4 x i32> @entry(ptr %p, <4 x i32> %a, <4 x i32> %b) {
  %loaded = load <4 x i32>, ptr %p
  %divisor = xor <4 x i32> zeroinitializer, %loaded
  %splat.a = shufflevector <4 x i32> %a, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer
  %q = udiv <4 x i32> %splat.a, %divisor
  %x = extractelement <4 x i32> %q, i32 3
  %splat.b = shufflevector <4 x i32> %b, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer
  %loaded2 = load <4 x i32>, ptr %p
  %divisor2 = xor <4 x i32> zeroinitializer, %loaded2
  %r = udiv <4 x i32> %splat.b, %divisor2
  %y = extractelement <4 x i32> %r, i32 0
  %first = insertelement <4 x i32> poison, i32 %x, i32 0
  %both = insertelement <4 x i32> %first, i32 %y, i32 1
  ret <4 x i32> %both
}
