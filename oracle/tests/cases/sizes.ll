; Sizes that the data layout, vscale and llvm.objectsize give.

target datalayout = "e-i16:64"

declare i64 @llvm.vscale.i64()
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare <2 x i32> @llvm.vector.extract.v2i32.nxv2i32(<vscale x 2 x i32>, i64)
declare <vscale x 2 x i32> @llvm.vector.reverse.nxv2i32(<vscale x 2 x i32>)

define ptr @src.agree.lanes_packed(ptr %p) {
  %r = getelementptr <4 x i16>, ptr %p, i64 0, i64 3
  ret ptr %r
}
define ptr @tgt.agree.lanes_packed(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 6
  ret ptr %r
}

define ptr @src.value.lanes_padded(ptr %p) {
  %r = getelementptr <4 x i16>, ptr %p, i64 0, i64 3
  ret ptr %r
}
define ptr @tgt.value.lanes_padded(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 24
  ret ptr %r
}

define ptr @src.agree.stride_scaled(ptr %p) {
  %r = getelementptr <vscale x 2 x i32>, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt.agree.stride_scaled(ptr %p) {
  %v = call i64 @llvm.vscale.i64()
  %r = getelementptr i64, ptr %p, i64 %v
  ret ptr %r
}

define ptr @src.value.stride_fixed(ptr %p) {
  %r = getelementptr <vscale x 2 x i32>, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt.value.stride_fixed(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 8
  ret ptr %r
}

define i64 @src.agree.vscale_folded() vscale_range(2,2) {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}
define i64 @tgt.agree.vscale_folded() vscale_range(2,2) {
  ret i64 2
}

define i64 @src.value.vscale_folded() vscale_range(2,4) {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}
define i64 @tgt.value.vscale_folded() vscale_range(2,4) {
  ret i64 2
}

define i64 @src.new-ub.vscale_range_narrowed() vscale_range(2,4) {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}
define i64 @tgt.new-ub.vscale_range_narrowed() vscale_range(2,2) {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}

define i32 @src.value.last_lane(<vscale x 2 x i32> %v) {
  %w = call <vscale x 2 x i32> @llvm.vector.reverse.nxv2i32(<vscale x 2 x i32> %v)
  %r = extractelement <vscale x 2 x i32> %w, i32 0
  ret i32 %r
}
define i32 @tgt.value.last_lane(<vscale x 2 x i32> %v) {
  %r = extractelement <vscale x 2 x i32> %v, i32 1
  ret i32 %r
}

define i32 @src.agree.last_lane(<vscale x 2 x i32> %v) {
  %w = call <vscale x 2 x i32> @llvm.vector.reverse.nxv2i32(<vscale x 2 x i32> %v)
  %r = extractelement <vscale x 2 x i32> %w, i32 0
  ret i32 %r
}
define i32 @tgt.agree.last_lane(<vscale x 2 x i32> %v) {
  %s = call i64 @llvm.vscale.i64()
  %n = shl i64 %s, 1
  %i = sub i64 %n, 1
  %r = extractelement <vscale x 2 x i32> %v, i64 %i
  ret i32 %r
}

define void @src.memory.stored_in_part(ptr %p, <vscale x 2 x i32> %v) {
  store <vscale x 2 x i32> %v, ptr %p, align 1
  ret void
}
define void @tgt.memory.stored_in_part(ptr %p, <vscale x 2 x i32> %v) {
  %w = call <2 x i32> @llvm.vector.extract.v2i32.nxv2i32(<vscale x 2 x i32> %v, i64 0)
  store <2 x i32> %w, ptr %p, align 1
  ret void
}

define i64 @src.agree.maximum_exact() {
  %a = alloca [16 x i8]
  %p = getelementptr i8, ptr %a, i64 4
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %r
}
define i64 @tgt.agree.maximum_exact() {
  ret i64 12
}

define i64 @src.agree.maximum_loose() {
  %a = alloca [16 x i8]
  %p = getelementptr i8, ptr %a, i64 4
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %r
}
define i64 @tgt.agree.maximum_loose() {
  ret i64 16
}

define i64 @src.agree.maximum_unknown() {
  %a = alloca [16 x i8]
  %p = getelementptr i8, ptr %a, i64 4
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %r
}
define i64 @tgt.agree.maximum_unknown() {
  ret i64 -1
}

define i64 @src.value.maximum_too_small() {
  %a = alloca [16 x i8]
  %p = getelementptr i8, ptr %a, i64 4
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %r
}
define i64 @tgt.value.maximum_too_small() {
  ret i64 11
}

define i64 @src.agree.minimum_loose() {
  %a = alloca [16 x i8]
  %r = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 true, i1 false)
  ret i64 %r
}
define i64 @tgt.agree.minimum_loose() {
  ret i64 4
}

define i64 @src.value.minimum_too_large() {
  %a = alloca [16 x i8]
  %r = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 true, i1 false)
  ret i64 %r
}
define i64 @tgt.value.minimum_too_large() {
  ret i64 17
}

define i1 @src.value.maximum_compared() {
  %a = alloca [16 x i8]
  %s = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 false, i1 true, i1 false)
  %r = icmp ult i64 %s, 8
  ret i1 %r
}
define i1 @tgt.value.maximum_compared() {
  ret i1 true
}
