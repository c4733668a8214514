; RUN: opt -S -passes='loop-mssa(licm)'
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A store that never runs is promoted, as its type tag says that nothing else in the loop aliases it. The store after the loop then overwrites a float with a stale value.
; FOUND: written from a lead

define float @entry(i1 %as_int, i1 %second) {
start:
  %slot = alloca [2 x float]
  store i64 0, ptr %slot
  %index = zext i1 %second to i32
  br label %loop

loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  br i1 %as_int, label %int, label %float

int:
  store i32 %i, ptr %slot, !tbaa !1
  br label %latch

float:
  %j = and i32 %i, %index
  %element = getelementptr float, ptr %slot, i32 %j
  %f = uitofp i32 %i to float
  store float %f, ptr %element, !tbaa !3
  br label %latch

latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done

done:
  %r = load float, ptr %slot
  ret float %r
}

!0 = !{!"root"}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"float", !0, i64 0}
