; RUN: -passes=libcalls-shrinkwrap
; None of these has the type that its name has in C, so none is even a candidate.
declare double @sqrt(double, ...)
declare double @log(float)
declare double @pow(double)
declare double @exp(double, double)
declare double @cosf(double)
declare float @sin(float)

define void @entry() {
  br i1 false, label %calls, label %done
calls:
  call double (double, ...) @sqrt(double 1.0)
  call double @log(float 1.0)
  call double @pow(double 2.0)
  call double @exp(double 1.0, double 1.0)
  call double @cosf(double 1.0)
  call float @sin(float 1.0)
  br label %done
done:
  ret void
}

; EXPECT:
; no change
