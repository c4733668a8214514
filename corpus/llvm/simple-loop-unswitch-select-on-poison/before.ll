; RUN: opt -S -passes=simple-loop-unswitch<nontrivial>
; RELEASES: 19 22
; KIND: new-ub
; CAUSE: A select whose condition is only partly invariant becomes a branch, and the rest of the condition is not frozen.
; FOUND: fuzz against the pass

define void @entry(i32 %x, i1 noundef %c) {
start:
  br label %loop

loop:
  %i = phi i8 [ 0, %start ], [ %next, %loop ]
  %zero = icmp eq i32 %x, 0
  %both = and i1 %c, %zero
  %unused = select i1 %both, i32 1, i32 2
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 4
  br i1 %again, label %loop, label %done

done:
  ret void
}
