define i32 @entry(ptr %p) {
start:
  br label %vector.ph

vector.ph:
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <4 x i1> [ zeroinitializer, %vector.ph ], [ %2, %vector.body ]
  %0 = getelementptr i16, ptr %p, i64 %index
  %wide.load = load <4 x i16>, ptr %0, align 2
  %1 = icmp sge <4 x i16> %wide.load, zeroinitializer
  %2 = or <4 x i1> %vec.phi, %1
  %index.next = add nuw i64 %index, 4
  br i1 true, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %3 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %2)
  %4 = freeze i1 %3
  %rdx.select = select i1 %4, i32 0, i32 1
  br label %done

done:
  ret i32 %rdx.select
}

declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
