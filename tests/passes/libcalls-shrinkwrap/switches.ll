; RUN: -passes=libcalls-shrinkwrap -libcalls-shrinkwrap-pole-error=false -libcalls-shrinkwrap-range-error=false
declare double @sqrt(double)

define void @use_sqrt(double noundef %x) {
  %unused = call double @sqrt(double %x)
  ret void
}

declare double @log(double)

define void @use_log(double noundef %x) {
  %unused = call double @log(double %x)
  ret void
}

declare double @exp(double)

define void @use_exp(double noundef %x) {
  %unused = call double @exp(double %x)
  ret void
}
