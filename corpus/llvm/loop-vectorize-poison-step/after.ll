define void @entry(ptr %p, i32 %step) {
start:
  br label %vector.ph

vector.ph:
  %broadcast.splatinsert = insertelement <4 x i32> poison, i32 %step, i64 0
  %broadcast.splat = shufflevector <4 x i32> %broadcast.splatinsert, <4 x i32> poison, <4 x i32> zeroinitializer
  %0 = mul <4 x i32> <i32 0, i32 1, i32 2, i32 3>, %broadcast.splat
  %1 = shl i32 %step, 2
  %broadcast.splatinsert1 = insertelement <4 x i32> poison, i32 %1, i64 0
  %broadcast.splat2 = shufflevector <4 x i32> %broadcast.splatinsert1, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.ind = phi <4 x i32> [ %0, %vector.ph ], [ %vec.ind.next, %vector.body ]
  %2 = getelementptr i32, ptr %p, i64 %index
  store <4 x i32> %vec.ind, ptr %2, align 4
  %index.next = add nuw i64 %index, 4
  %vec.ind.next = add <4 x i32> %vec.ind, %broadcast.splat2
  br i1 true, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  br label %done

done:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
