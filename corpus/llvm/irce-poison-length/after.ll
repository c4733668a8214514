define void @entry(i32 %length, i1 noundef %goes_on) {
start:
  %0 = add i32 %length, -2147483647
  %smax = call i32 @llvm.smax.i32(i32 %0, i32 0)
  %1 = sub i32 %length, %smax
  %smin = call i32 @llvm.smin.i32(i32 %length, i32 0)
  %smax1 = call i32 @llvm.smax.i32(i32 %smin, i32 -1)
  %2 = add nsw i32 %smax1, 1
  %3 = mul i32 %1, %2
  %smin2 = call i32 @llvm.smin.i32(i32 %3, i32 100)
  %exit.mainloop.at = call i32 @llvm.smax.i32(i32 %smin2, i32 0)
  %4 = icmp slt i32 0, %exit.mainloop.at
  br i1 %4, label %loop.preheader, label %main.pseudo.exit

loop.preheader:
  br label %loop

loop:
  %i = phi i32 [ %next, %latch ], [ 0, %loop.preheader ]
  %within = icmp ult i32 %i, %length
  %or.cond = select i1 %goes_on, i1 true, i1 false
  br i1 %or.cond, label %latch, label %done.loopexit4

latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 100
  %5 = icmp slt i32 %next, %exit.mainloop.at
  br i1 %5, label %loop, label %main.exit.selector

main.exit.selector:
  %next.lcssa = phi i32 [ %next, %latch ]
  %6 = icmp slt i32 %next.lcssa, 100
  br i1 %6, label %main.pseudo.exit, label %done

main.pseudo.exit:
  %i.copy = phi i32 [ 0, %start ], [ %next.lcssa, %main.exit.selector ]
  %indvar.end = phi i32 [ 0, %start ], [ %next.lcssa, %main.exit.selector ]
  br label %postloop

done.loopexit:
  br label %done

done.loopexit4:
  br label %done

done:
  ret void

postloop:
  br label %loop.postloop

loop.postloop:
  %i.postloop = phi i32 [ %i.copy, %postloop ], [ %next.postloop, %latch.postloop ]
  %within.postloop = icmp ult i32 %i.postloop, %length
  %or.cond.postloop = select i1 %goes_on, i1 %within.postloop, i1 false
  br i1 %or.cond.postloop, label %latch.postloop, label %done.loopexit

latch.postloop:
  %next.postloop = add i32 %i.postloop, 1
  %again.postloop = icmp slt i32 %next.postloop, 100
  br i1 %again.postloop, label %loop.postloop, label %done.loopexit, !llvm.loop !0, !loop_constrainer.loop.clone !5
}

declare i32 @llvm.smax.i32(i32, i32) #0

declare i32 @llvm.smin.i32(i32, i32) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!0 = distinct !{!0, !1, !2, !3, !4}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = !{!"llvm.loop.vectorize.enable", i1 false}
!3 = !{!"llvm.loop.licm_versioning.disable"}
!4 = !{!"llvm.loop.distribute.enable", i1 false}
!5 = !{}
