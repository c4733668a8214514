; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-pow-underflow
; CATCHES: libcalls-shrinkwrap-pow-zero-base
declare double @pow(double, double)
declare float @powf(float, float)

define void @constant_base(double noundef %y) {
  %unused = call double @pow(double 2.0, double %y)
  ret void
}

define void @integer_base(i32 noundef %n, float noundef %y) {
  %x = uitofp i32 %n to float
  %unused = call float @powf(float %x, float %y)
  ret void
}

define void @other_bases(double %x, i64 %n, double %y) {
  %wide = sitofp i64 %n to double
  %a = call double @pow(double 0.5, double %y)
  %b = call double @pow(double %x, double %y)
  %c = call double @pow(double %wide, double %y)
  ret void
}
