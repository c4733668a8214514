; RUN: optwitness check %s --passes=ipsccp
; Unknown functions leave the high half of one pointer next to the low half of another in @g3. The
; oracle read them as one pointer, whose offset differed as the target puts its objects elsewhere.

@g0 = global [32 x i8] zeroinitializer
@g1 = internal global i32 0
@g2 = global i32 0
@g3 = global [23 x i64] zeroinitializer

define internal ptr @f0(i64 %a0, ptr %a1) {
b0:
  %v0 = call i32 @unknown.value(i32 0)
  call void @report.i32(i32 0)
  call void @report.i64(i64 0)
  call void @report.i1(i1 false)
  call void @report.i32(i32 0)
  call void @report.float(float 0.000000e+00)
  ret ptr @g0
}

define void @f1(i64 %a0, ptr dereferenceable(8) %a1) {
b0:
  %v0 = select i1 true, ptr @f0, ptr null
  %v1 = call ptr %v0(i64 0, ptr null)
  ret void
}

define weak void @f2(ptr nonnull %a0, ptr %a1) {
b0:
  %v0 = sub i64 0, 0
  %v1 = getelementptr i8, ptr %a1, i64 %v0
  %v2 = load i64, ptr %v1, align 8
  %v3 = load i32, ptr %a0, align 4
  %v4 = bitcast float 0.000000e+00 to i32
  ret void
}

define internal void @f3() {
b0:
  %v0 = alloca i64, align 8
  br i1 false, label %b1, label %b2

b1:
  store i64 0, ptr %v0, align 8
  ret void

b2:
  ret void
}

define void @f4() {
b0:
  %v0 = sub i64 0, 0
  %v1 = getelementptr i8, ptr @g1, i64 0
  call void @f3()
  %v2 = getelementptr i8, ptr %v1, i64 %v0
  %v3 = load i32, ptr %v2, align 4
  ret void
}

declare i32 @unknown.value(i32)

declare void @report.i32(i32)

declare void @report.i64(i64)

declare void @report.i1(i1)

declare void @report.float(float)
