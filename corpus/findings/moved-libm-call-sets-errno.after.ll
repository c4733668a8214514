define double @entry() {
  %errno = call ptr @__errno_location()
  store i32 0, ptr %errno
  %r = call double @log(double 0.0) memory(none)
  ret double %r
}

declare ptr @__errno_location()
declare double @log(double)
