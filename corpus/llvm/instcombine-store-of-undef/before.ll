; RUN: opt -S -passes=instcombine
; RELEASES: 11 13 14 15 16 19 22
; KIND: memory
; CAUSE: A store of undef is deleted, so memory that held poison stays poison, which does not refine undef.
; FOUND: fuzz against default<O2>

@out = global i16 0

define void @entry() {
  store i16 undef, ptr @out
  ret void
}
