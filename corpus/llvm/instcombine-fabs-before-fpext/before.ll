; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: value
; CAUSE: fabs is moved before fpext, which may give a NaN either sign. LangRef has fabs clear the sign of a NaN too.
; FOUND: fuzz against the pass

define double @entry(float %x) {
  %wide = fpext float %x to double
  %r = call double @llvm.fabs.f64(double %wide)
  ret double %r
}

declare double @llvm.fabs.f64(double)
