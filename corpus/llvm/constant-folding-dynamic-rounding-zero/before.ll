; RUN: opt -S -passes=early-cse
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A constrained 1.0 - 1.0 with dynamic rounding is folded to +0.0. Rounding downward gives -0.0.
; FOUND: fuzz against default<O3>

define double @entry() strictfp {
  %r = call double @llvm.experimental.constrained.fsub.f64(double 1.0, double 1.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret double %r
}

declare double @llvm.experimental.constrained.fsub.f64(double, double, metadata, metadata)
