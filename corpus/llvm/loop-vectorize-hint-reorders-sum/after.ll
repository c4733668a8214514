define double @entry() {
start:
  br label %vector.ph

vector.ph:
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <4 x double> [ <double 0.000000e+00, double -0.000000e+00, double -0.000000e+00, double -0.000000e+00>, %vector.ph ], [ %0, %vector.body ]
  %0 = fadd <4 x double> %vec.phi, splat (double 1.000000e-01)
  %index.next = add nuw i32 %index, 4
  %1 = icmp eq i32 %index.next, 64
  br i1 %1, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %2 = call double @llvm.vector.reduce.fadd.v4f64(double -0.000000e+00, <4 x double> %0)
  br label %done

done:
  ret double %2
}

declare double @llvm.vector.reduce.fadd.v4f64(double, <4 x double>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
