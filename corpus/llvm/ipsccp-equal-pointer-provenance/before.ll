; RUN: opt -S -passes=ipsccp
; RELEASES: 11 13 14 15 16 19 22
; KIND: new-ub
; CAUSE: A pointer is replaced by a global that it compares equal to. It is based on another object, so an access through it after moving back is undefined (LangRef, Pointer Aliasing Rules).
; FOUND: fuzz against the pass

@g0 = internal global i8 0
@g2 = internal global i64 0
@out = global [20 x i64] zeroinitializer

define void @entry() {
b0:
  %v0 = ptrtoint i64* @g2 to i64
  %v1 = ptrtoint i8* @g0 to i64
  %v2 = sub i64 %v1, %v0
  %v3 = sub i64 %v0, %v1
  %v4 = getelementptr i8, i8* bitcast (i64* @g2 to i8*), i64 %v2
  %v5 = icmp ne i8* %v4, @g0
  br i1 %v5, label %b2, label %b1

b1:
  %v6 = getelementptr i8, i8* %v4, i64 %v3
  %0 = bitcast i8* %v6 to i64*
  %v7 = load i64, i64* %0, align 8
  store i64 %v7, i64* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([20 x i64]* @out to i8*), i64 40) to i64*), align 8
  ret void

b2:
  ret void
}
