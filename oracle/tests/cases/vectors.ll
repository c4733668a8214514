; Intrinsics on vectors, matrices and fixed-point numbers, against plainer code.

declare <4 x i32> @llvm.vp.sub.v4i32(<4 x i32>, <4 x i32>, <4 x i1>, i32)
declare <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32>, <4 x i32>, <4 x i1>, i32)
declare <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32>, <4 x i32>, metadata, <4 x i1>, i32)
declare <4 x i64> @llvm.vp.sext.v4i64.v4i32(<4 x i32>, <4 x i1>, i32)
declare i32 @llvm.vp.reduce.add.v4i32(i32, <4 x i32>, <4 x i1>, i32)
declare <4 x i32> @llvm.vp.merge.v4i32(<4 x i1>, <4 x i32>, <4 x i32>, i32)
declare <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32>, <4 x i32>, i32)
declare <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32>, <4 x i32>, i32)
declare <4 x i32> @llvm.experimental.vp.splice.v4i32(<4 x i32>, <4 x i32>, i32, <4 x i1>, i32, i32)
declare <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32>, <4 x i1>, i32)
declare <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32>, <4 x i32>)
declare {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2.v8i32(<8 x i32>)
declare <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32>, <4 x i1>, <4 x i32>)
declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8, i8)
declare <4 x i1> @llvm.loop.dependence.war.mask.v4i1(ptr, ptr, i64)
declare i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1>, i1)
declare i4 @llvm.cttz.i4(i4, i1)
declare i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32>, <4 x i1>, i32)
declare <4 x i32> @llvm.masked.expandload.v4i32(ptr, <4 x i1>, <4 x i32>)
declare <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i64(ptr, i64, <4 x i1>, i32)
declare void @llvm.vp.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>, i32)
declare void @llvm.experimental.vector.histogram.add.v4p0.i32(<4 x ptr>, i32, <4 x i1>)
declare void @llvm.experimental.memset.pattern.p0.i32.i64(ptr, i32, i64, i1)
declare void @llvm.memset.element.unordered.atomic.p0.i32(ptr, i8, i32, i32)
declare <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32>, i32, i32)
declare <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32>, <4 x i32>, i32, i32, i32)
declare i4 @llvm.smul.fix.i4(i4, i4, i32)
declare i4 @llvm.sdiv.fix.sat.i4(i4, i4, i32)

define <4 x i32> @src.agree.predicated(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.sub.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.predicated(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = sub <4 x i32> %a, %b
  ret <4 x i32> %r
}

define <4 x i32> @src.value.predicated(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.sub.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.predicated(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = sub <4 x i32> %b, %a
  ret <4 x i32> %r
}

define <4 x i32> @src.value.predicated_loses_lanes(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = sub <4 x i32> %a, %b
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.predicated_loses_lanes(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.sub.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> splat (i1 true), i32 3)
  ret <4 x i32> %r
}

define <4 x i32> @src.new-ub.predicated_division(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 4)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.new-ub.predicated_division(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = udiv <4 x i32> %a, %b
  ret <4 x i32> %r
}

define <4 x i1> @src.agree.predicated_comparison(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32> %a, <4 x i32> %b, metadata !"slt", <4 x i1> %m, i32 4)
  ret <4 x i1> %r
}
define <4 x i1> @tgt.agree.predicated_comparison(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = icmp slt <4 x i32> %a, %b
  ret <4 x i1> %r
}

define <4 x i1> @src.value.predicated_comparison(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32> %a, <4 x i32> %b, metadata !"slt", <4 x i1> %m, i32 4)
  ret <4 x i1> %r
}
define <4 x i1> @tgt.value.predicated_comparison(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = icmp ult <4 x i32> %a, %b
  ret <4 x i1> %r
}

define <4 x i64> @src.agree.predicated_cast(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i64> @llvm.vp.sext.v4i64.v4i32(<4 x i32> %a, <4 x i1> %m, i32 4)
  ret <4 x i64> %r
}
define <4 x i64> @tgt.agree.predicated_cast(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = sext <4 x i32> %a to <4 x i64>
  ret <4 x i64> %r
}

define <4 x i64> @src.value.predicated_cast(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i64> @llvm.vp.sext.v4i64.v4i32(<4 x i32> %a, <4 x i1> %m, i32 4)
  ret <4 x i64> %r
}
define <4 x i64> @tgt.value.predicated_cast(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = zext <4 x i32> %a to <4 x i64>
  ret <4 x i64> %r
}

define i32 @src.agree.predicated_reduction() {
  %r = call i32 @llvm.vp.reduce.add.v4i32(i32 16, <4 x i32> <i32 1, i32 2, i32 4, i32 8>, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 3)
  ret i32 %r
}
define i32 @tgt.agree.predicated_reduction() {
  ret i32 21
}

define i32 @src.value.predicated_reduction() {
  %r = call i32 @llvm.vp.reduce.add.v4i32(i32 16, <4 x i32> <i32 1, i32 2, i32 4, i32 8>, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 3)
  ret i32 %r
}
define i32 @tgt.value.predicated_reduction() {
  ret i32 29
}

define <4 x i32> @src.agree.merge(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> %a, <4 x i32> %b, i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.merge(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i32> %r
}

define <4 x i32> @src.value.merge(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> %a, <4 x i32> %b, i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.merge(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 3>
  ret <4 x i32> %r
}

define <4 x i32> @src.agree.splice_left(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.splice_left(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

define <4 x i32> @src.value.splice_left(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.splice_left(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i32> %r
}

define <4 x i32> @src.agree.splice_right(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.splice_right(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i32> %r
}

define <4 x i32> @src.agree.predicated_splice(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.experimental.vp.splice.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1, <4 x i1> splat (i1 true), i32 2, i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.predicated_splice(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 4, i32 5, i32 0>
  ret <4 x i32> %r
}

define <4 x i32> @src.value.predicated_splice(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.experimental.vp.splice.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1, <4 x i1> splat (i1 true), i32 2, i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.predicated_splice(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

define <4 x i32> @src.agree.predicated_reverse(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %a, <4 x i1> splat (i1 true), i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.predicated_reverse(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 2, i32 1, i32 0, i32 7>
  ret <4 x i32> %r
}

define <4 x i32> @src.value.predicated_reverse(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %a, <4 x i1> splat (i1 true), i32 3)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.predicated_reverse(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define <8 x i32> @src.agree.interleave(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %a, <4 x i32> %b)
  ret <8 x i32> %r
}
define <8 x i32> @tgt.agree.interleave(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  ret <8 x i32> %r
}

define <8 x i32> @src.value.interleave(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %a, <4 x i32> %b)
  ret <8 x i32> %r
}
define <8 x i32> @tgt.value.interleave(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 1, i32 3, i32 5, i32 7>
  ret <8 x i32> %r
}

define <4 x i32> @src.agree.deinterleave(<8 x i32> %v) {
  %s = call {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2.v8i32(<8 x i32> %v)
  %r = extractvalue {<4 x i32>, <4 x i32>} %s, 1
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.deinterleave(<8 x i32> %v) {
  %r = shufflevector <8 x i32> %v, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  ret <4 x i32> %r
}

define <4 x i32> @src.agree.compress(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> %b)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.compress(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 2, i32 3, i32 7>
  ret <4 x i32> %r
}

define <4 x i32> @src.value.compress(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> %b)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.compress(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

define <4 x i1> @src.agree.active_lanes(i8 %n) {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 254, i8 255)
  ret <4 x i1> %r
}
define <4 x i1> @tgt.agree.active_lanes(i8 %n) {
  ret <4 x i1> <i1 true, i1 false, i1 false, i1 false>
}

define <4 x i1> @src.value.active_lanes_wrapped(i8 %n) {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 254, i8 255)
  ret <4 x i1> %r
}
define <4 x i1> @tgt.value.active_lanes_wrapped(i8 %n) {
  ret <4 x i1> <i1 true, i1 false, i1 true, i1 true>
}

define <4 x i1> @src.agree.dependence(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %r = call <4 x i1> @llvm.loop.dependence.war.mask.v4i1(ptr %p, ptr %q, i64 4)
  ret <4 x i1> %r
}
define <4 x i1> @tgt.agree.dependence(ptr noundef %p) {
  ret <4 x i1> <i1 true, i1 true, i1 false, i1 false>
}

define i32 @src.agree.trailing_zeros(<4 x i1> noundef %m) {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %m, i1 false)
  ret i32 %r
}
define i32 @tgt.agree.trailing_zeros(<4 x i1> noundef %m) {
  %b = bitcast <4 x i1> %m to i4
  %c = call i4 @llvm.cttz.i4(i4 %b, i1 false)
  %r = zext i4 %c to i32
  ret i32 %r
}

define i32 @src.value.trailing_zeros(<4 x i1> noundef %m) {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %m, i1 false)
  ret i32 %r
}
define i32 @tgt.value.trailing_zeros(<4 x i1> noundef %m) {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %m, i1 true)
  ret i32 %r
}

define i32 @src.agree.last_active(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %a, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, i32 0)
  ret i32 %r
}
define i32 @tgt.agree.last_active(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m) {
  %r = extractelement <4 x i32> %a, i32 2
  ret i32 %r
}

define <4 x i32> @src.agree.expand(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %r = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %p, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> %a)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.expand(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %b = load <4 x i32>, ptr %p, align 1
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 4, i32 1, i32 5, i32 6>
  ret <4 x i32> %r
}

define <4 x i32> @src.value.expand(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %r = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %p, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> %a)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.expand(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %b = load <4 x i32>, ptr %p, align 1
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 4, i32 1, i32 6, i32 7>
  ret <4 x i32> %r
}

define <4 x i32> @src.agree.strided(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %r = call <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i64(ptr %p, i64 8, <4 x i1> splat (i1 true), i32 2)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.strided(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %b = load <4 x i32>, ptr %p, align 1
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 4, i32 6, i32 0, i32 0>
  ret <4 x i32> %r
}

define <4 x i32> @src.value.strided(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %r = call <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i64(ptr %p, i64 8, <4 x i1> splat (i1 true), i32 2)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.strided(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %r = load <4 x i32>, ptr %p, align 1
  ret <4 x i32> %r
}

define void @src.agree.stored(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %a, ptr %p, <4 x i1> splat (i1 true), i32 1)
  ret void
}
define void @tgt.agree.stored(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %e = extractelement <4 x i32> %a, i32 0
  store i32 %e, ptr %p, align 1
  ret void
}

define void @src.memory.stored(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %a, ptr %p, <4 x i1> splat (i1 true), i32 1)
  ret void
}
define void @tgt.memory.stored(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  store <4 x i32> %a, ptr %p, align 1
  ret void
}

define void @src.agree.histogram(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %v = getelementptr i8, ptr %p, <4 x i64> zeroinitializer
  call void @llvm.experimental.vector.histogram.add.v4p0.i32(<4 x ptr> %v, i32 5, <4 x i1> <i1 true, i1 false, i1 true, i1 true>)
  ret void
}
define void @tgt.agree.histogram(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  %o = load i32, ptr %p, align 1
  %n = add i32 %o, 15
  store i32 %n, ptr %p, align 1
  ret void
}

define void @src.agree.pattern(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 7, i64 4, i1 false)
  ret void
}
define void @tgt.agree.pattern(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  store <4 x i32> splat (i32 7), ptr %p, align 1
  ret void
}

define void @src.memory.pattern(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 7, i64 4, i1 false)
  ret void
}
define void @tgt.memory.pattern(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  store i32 7, ptr %p, align 1
  ret void
}

define void @src.agree.elements(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 %p, i8 0, i32 4, i32 4)
  ret void
}
define void @tgt.agree.elements(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  store i32 0, ptr %p
  ret void
}

define void @src.memory.elements(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 %p, i8 0, i32 4, i32 4)
  ret void
}
define void @tgt.memory.elements(ptr noundef dereferenceable(64) %p, <4 x i32> %a) {
  store i16 0, ptr %p
  ret void
}

define <6 x i32> @src.agree.transpose(<6 x i32> %v) {
  %r = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> %v, i32 2, i32 3)
  ret <6 x i32> %r
}
define <6 x i32> @tgt.agree.transpose(<6 x i32> %v) {
  %r = shufflevector <6 x i32> %v, <6 x i32> poison, <6 x i32> <i32 0, i32 2, i32 4, i32 1, i32 3, i32 5>
  ret <6 x i32> %r
}

define <4 x i32> @src.agree.product() {
  %r = call <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 2, i32 2, i32 2)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.agree.product() {
  ret <4 x i32> <i32 23, i32 34, i32 31, i32 46>
}

define <4 x i32> @src.value.product_by_rows() {
  %r = call <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 2, i32 2, i32 2)
  ret <4 x i32> %r
}
define <4 x i32> @tgt.value.product_by_rows() {
  ret <4 x i32> <i32 19, i32 22, i32 43, i32 50>
}

define i4 @src.agree.fixed_down() {
  %r = call i4 @llvm.smul.fix.i4(i4 3, i4 -3, i32 1)
  ret i4 %r
}
define i4 @tgt.agree.fixed_down() {
  ret i4 -5
}

define i4 @src.agree.fixed_up() {
  %r = call i4 @llvm.smul.fix.i4(i4 3, i4 -3, i32 1)
  ret i4 %r
}
define i4 @tgt.agree.fixed_up() {
  ret i4 -4
}

define i4 @src.value.fixed() {
  %r = call i4 @llvm.smul.fix.i4(i4 3, i4 -3, i32 1)
  ret i4 %r
}
define i4 @tgt.value.fixed() {
  ret i4 -3
}

define i4 @src.agree.fixed_saturated() {
  %r = call i4 @llvm.sdiv.fix.sat.i4(i4 -8, i4 -1, i32 2)
  ret i4 %r
}
define i4 @tgt.agree.fixed_saturated() {
  ret i4 7
}

define i4 @src.value.fixed_wrapped() {
  %r = call i4 @llvm.sdiv.fix.sat.i4(i4 -8, i4 -1, i32 2)
  ret i4 %r
}
define i4 @tgt.value.fixed_wrapped() {
  ret i4 0
}

; Memory would spread the poison to the first lane.
define i4 @src.unsupported.packed_poison() {
  ret i4 4
}
define i4 @tgt.unsupported.packed_poison() {
  %p = alloca <2 x i4>
  store <2 x i4> <i4 4, i4 poison>, ptr %p
  %v = load <2 x i4>, ptr %p
  %r = extractelement <2 x i4> %v, i32 0
  ret i4 %r
}
