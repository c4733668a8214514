; A getelementptr on null took the provenance of its index, so the source seemed defined.
; INCONCLUSIVE: source-undefined
@out = global [29 x i64] zeroinitializer

define void @entry() {
b0:
  %v0 = alloca { i64, i64 }, align 8
  %v1 = ptrtoint ptr %v0 to i64
  %v2 = getelementptr i8, ptr null, i64 %v1
  %v3 = load i64, ptr %v2, align 8
  store i64 %v3, ptr getelementptr inbounds (i8, ptr @out, i64 168), align 8
  ret void
}
