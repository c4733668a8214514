; RUN: opt -S -passes=irce
; RELEASES: 16 19 22
; KIND: new-ub
; CAUSE: The length of a range check that never runs decides a branch before the loop, without a freeze.
; FOUND: fuzz against the pass

define void @entry(i32 %length, i1 noundef %goes_on) {
start:
  br label %loop

loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  br i1 %goes_on, label %check, label %done

check:
  %within = icmp ult i32 %i, %length
  br i1 %within, label %latch, label %done

latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 100
  br i1 %again, label %loop, label %done

done:
  ret void
}
