; RUN: -passes=libcalls-shrinkwrap
; The argument may be poison, and the block that is split has a successor with a phi.
declare double @sqrt(double)

define i32 @f(i1 noundef %c, double %x) {
entry:
  br i1 %c, label %calls, label %done
calls:
  %a = call double @sqrt(double %x)
  %b = call double @sqrt(double -1.0)
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ 1, %calls ]
  ret i32 %r
}
