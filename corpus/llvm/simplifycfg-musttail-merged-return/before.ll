; RUN: opt -S -passes=simplifycfg
; RELEASES: 13 14 15 16 19 22
; KIND: invalid-ir
; CAUSE: A block with a musttail call is merged with another return, so the call no longer stands before its ret.
; FOUND: fuzz against default<O2>

declare double @unknown(i1)

define double @entry(i1 %early) {
  br i1 %early, label %zero, label %forward

zero:
  ret double 0.000000e+00

forward:
  %unused = musttail call double @unknown(i1 false)
  ret double undef
}
