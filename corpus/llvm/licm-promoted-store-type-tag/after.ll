define float @entry(i1 %as_int, i1 %second) {
start:
  %slot = alloca [2 x float], align 4
  store i64 0, ptr %slot, align 4
  %index = zext i1 %second to i32
  %slot.promoted = load i32, ptr %slot, align 1
  br label %loop

loop:
  %i1 = phi i32 [ %slot.promoted, %start ], [ %i2, %latch ]
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  br i1 %as_int, label %int, label %float

int:
  br label %latch

float:
  %j = and i32 %i, %index
  %element = getelementptr float, ptr %slot, i32 %j
  %f = uitofp i32 %i to float
  store float %f, ptr %element, align 4, !tbaa !0
  br label %latch

latch:
  %i2 = phi i32 [ %i1, %float ], [ %i, %int ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done

done:
  %i2.lcssa = phi i32 [ %i2, %latch ]
  store i32 %i2.lcssa, ptr %slot, align 1
  %r = load float, ptr %slot, align 4
  ret float %r
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
