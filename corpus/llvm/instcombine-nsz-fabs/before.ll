; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: value
; CAUSE: The fabs of a fabs nsz is dropped, so the result may be -0.0.
; FOUND: fuzz against the pass

define float @entry(float %x) {
  %inner = call nsz float @llvm.fabs.f32(float %x)
  %r = call float @llvm.fabs.f32(float %inner)
  ret float %r
}

declare float @llvm.fabs.f32(float)
