define void @entry(i32 %x, i1 noundef %c) {
start:
  br i1 %c, label %start.split, label %start.split.us

start.split.us:
  br label %loop.us

loop.us:
  %i.us = phi i8 [ 0, %start.split.us ], [ %next.us, %0 ]
  br label %0

0:
  %unswitched.select.us = phi i32 [ 2, %loop.us ]
  %next.us = add i8 %i.us, 1
  %again.us = icmp ult i8 %next.us, 4
  br i1 %again.us, label %loop.us, label %done.split.us

done.split.us:
  br label %done

start.split:
  br label %loop

loop:
  %i = phi i8 [ 0, %start.split ], [ %next, %2 ]
  %zero = icmp eq i32 %x, 0
  %both = and i1 true, %zero
  br i1 %both, label %1, label %2

1:
  br label %2

2:
  %unswitched.select = phi i32 [ 1, %1 ], [ 2, %loop ]
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 4
  br i1 %again, label %loop, label %done.split

done.split:
  br label %done

done:
  ret void
}
