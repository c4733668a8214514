; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: new-ub
; CAUSE: A dynamic objectsize comes with the assumption that the size is not -1, so the test for a failed malloc(SIZE_MAX) is folded away.
; FOUND: written from a lead

@size = global i64 0

define i1 @entry(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 true)
  store i64 %size, ptr @size
  %too_large = icmp eq i64 %n, -1
  ret i1 %too_large
}

declare ptr @malloc(i64) allocsize(0)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
