; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-defined-function
@entries = global i32 0

define internal double @log(double %v) {
  store i32 1, ptr @entries
  ret double %v
}

define void @f(double noundef %x) {
  %unused = call double @log(double %x)
  ret void
}

; EXPECT:
; refused: libcalls-shrinkwrap: @f: a call of log: the module defines the function, so it is not the library's
; no change
