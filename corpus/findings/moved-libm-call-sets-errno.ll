; A call that promises to write no memory may move past a store to errno. The oracle let it set
; errno in the target all the same, and blamed the optimizer.

define double @entry() {
  %errno = call ptr @__errno_location()
  %r = call double @log(double 0.0) memory(none)
  store i32 0, ptr %errno
  ret double %r
}

declare ptr @__errno_location()
declare double @log(double)
