; RUN: -passes=libcalls-shrinkwrap
; STATS
; A base below 2^n gives a normal result for as long as n times the exponent is one of the format's
; normal exponents. Only then is the call skipped.
declare float @powf(float, float)
declare double @pow(double, double)
declare x86_fp80 @powl(x86_fp80, x86_fp80)

define void @floats(i8 noundef %byte, i16 noundef %short, float noundef %y) {
  %from_byte = uitofp i8 %byte to float
  %from_short = sitofp i16 %short to float
  call float @powf(float noundef %from_byte, float %y)
  call float @powf(float noundef %from_short, float %y)
  call float @powf(float 255.0, float %y)
  call float @powf(float 256.0, float %y)
  call float @powf(float 0.5, float %y)
  ret void
}

define void @doubles(i8 noundef %byte, i16 noundef %short, i32 noundef %int, double noundef %y) {
  %from_byte = uitofp i8 %byte to double
  %from_short = uitofp i16 %short to double
  %from_int = uitofp i32 %int to double
  %sum = fadd double %from_int, 1.0
  call double @pow(double noundef %from_byte, double %y)
  call double @pow(double noundef %from_short, double %y)
  call double @pow(double noundef %from_int, double %y)
  call double @pow(double %sum, double %y)
  ret void
}

define void @long_doubles(i8 noundef %byte, i16 noundef %short, i32 noundef %int, x86_fp80 noundef %y) {
  %from_byte = uitofp i8 %byte to x86_fp80
  %from_short = uitofp i16 %short to x86_fp80
  %from_int = uitofp i32 %int to x86_fp80
  call x86_fp80 @powl(x86_fp80 noundef %from_byte, x86_fp80 %y)
  call x86_fp80 @powl(x86_fp80 noundef %from_short, x86_fp80 %y)
  call x86_fp80 @powl(x86_fp80 noundef %from_int, x86_fp80 %y)
  call x86_fp80 @powl(x86_fp80 0xK40008000000000000000, x86_fp80 %y)
  br i1 false, label %invalid, label %done
invalid:
  ; Its bits lie between those of 1 and 255, but its leading bit is clear.
  call x86_fp80 @powl(x86_fp80 0xK40004000000000000000, x86_fp80 %y)
  br label %done
done:
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @floats: wrapped a call of powf
; applied: libcalls-shrinkwrap: @floats: wrapped a call of powf
; applied: libcalls-shrinkwrap: @floats: wrapped a call of powf
; refused: libcalls-shrinkwrap: @floats: a call of powf: the constant base is not from 1 to 255
; refused: libcalls-shrinkwrap: @floats: a call of powf: the constant base is not from 1 to 255
; applied: libcalls-shrinkwrap: @doubles: wrapped a call of pow
; applied: libcalls-shrinkwrap: @doubles: wrapped a call of pow
; applied: libcalls-shrinkwrap: @doubles: wrapped a call of pow
; refused: libcalls-shrinkwrap: @doubles: a call of pow: the base is neither a constant nor a converted integer
; applied: libcalls-shrinkwrap: @long_doubles: wrapped a call of powl
; applied: libcalls-shrinkwrap: @long_doubles: wrapped a call of powl
; applied: libcalls-shrinkwrap: @long_doubles: wrapped a call of powl
; applied: libcalls-shrinkwrap: @long_doubles: wrapped a call of powl
; refused: libcalls-shrinkwrap: @long_doubles: a call of powl: the constant base is not from 1 to 255
; 8 libcalls-shrinkwrap - three-condition guards
; 2 libcalls-shrinkwrap - two-condition guards
; declare float @powf(float, float)
;
; declare double @pow(double, double)
;
; declare x86_fp80 @powl(x86_fp80, x86_fp80)
;
; define void @floats(i8 noundef %byte, i16 noundef %short, float noundef %y) {
;   %from_byte = uitofp i8 %byte to float
;   %from_short = sitofp i16 %short to float
;   %1 = fcmp ole float %from_byte, 0.000000e+00
;   %2 = fcmp ogt float %y, 1.600000e+01
;   %3 = or i1 %1, %2
;   %4 = fcmp olt float %y, -1.500000e+01
;   %5 = or i1 %3, %4
;   br i1 %5, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %6 = call float @powf(float noundef %from_byte, float %y)
;   br label %cdce.end
;
; cdce.end:
;   %7 = fcmp ole float %from_short, 0.000000e+00
;   %8 = fcmp ogt float %y, 8.000000e+00
;   %9 = or i1 %7, %8
;   %10 = fcmp olt float %y, -7.000000e+00
;   %11 = or i1 %9, %10
;   br i1 %11, label %cdce.call1, label %cdce.end2, !prof !0
;
; cdce.call1:
;   %12 = call float @powf(float noundef %from_short, float %y)
;   br label %cdce.end2
;
; cdce.end2:
;   %13 = fcmp ogt float %y, 1.500000e+01
;   %14 = fcmp olt float %y, -1.500000e+01
;   %15 = or i1 %13, %14
;   br i1 %15, label %cdce.call3, label %cdce.end4, !prof !0
;
; cdce.call3:
;   %16 = call float @powf(float 2.550000e+02, float %y)
;   br label %cdce.end4
;
; cdce.end4:
;   %17 = call float @powf(float 2.560000e+02, float %y)
;   %18 = call float @powf(float 5.000000e-01, float %y)
;   ret void
; }
;
; define void @doubles(i8 noundef %byte, i16 noundef %short, i32 noundef %int, double noundef %y) {
;   %from_byte = uitofp i8 %byte to double
;   %from_short = uitofp i16 %short to double
;   %from_int = uitofp i32 %int to double
;   %sum = fadd double %from_int, 1.000000e+00
;   %1 = fcmp ole double %from_byte, 0.000000e+00
;   %2 = fcmp ogt double %y, 1.280000e+02
;   %3 = or i1 %1, %2
;   %4 = fcmp olt double %y, -1.270000e+02
;   %5 = or i1 %3, %4
;   br i1 %5, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %6 = call double @pow(double noundef %from_byte, double %y)
;   br label %cdce.end
;
; cdce.end:
;   %7 = fcmp ole double %from_short, 0.000000e+00
;   %8 = fcmp ogt double %y, 6.400000e+01
;   %9 = or i1 %7, %8
;   %10 = fcmp olt double %y, -6.300000e+01
;   %11 = or i1 %9, %10
;   br i1 %11, label %cdce.call1, label %cdce.end2, !prof !0
;
; cdce.call1:
;   %12 = call double @pow(double noundef %from_short, double %y)
;   br label %cdce.end2
;
; cdce.end2:
;   %13 = fcmp ole double %from_int, 0.000000e+00
;   %14 = fcmp ogt double %y, 3.200000e+01
;   %15 = or i1 %13, %14
;   %16 = fcmp olt double %y, -3.100000e+01
;   %17 = or i1 %15, %16
;   br i1 %17, label %cdce.call3, label %cdce.end4, !prof !0
;
; cdce.call3:
;   %18 = call double @pow(double noundef %from_int, double %y)
;   br label %cdce.end4
;
; cdce.end4:
;   %19 = call double @pow(double %sum, double %y)
;   ret void
; }
;
; define void @long_doubles(i8 noundef %byte, i16 noundef %short, i32 noundef %int, x86_fp80 noundef %y) {
;   %from_byte = uitofp i8 %byte to x86_fp80
;   %from_short = uitofp i16 %short to x86_fp80
;   %from_int = uitofp i32 %int to x86_fp80
;   %1 = fcmp ole x86_fp80 %from_byte, 0xK00000000000000000000
;   %2 = fcmp ogt x86_fp80 %y, 0xK400A8000000000000000
;   %3 = or i1 %1, %2
;   %4 = fcmp olt x86_fp80 %y, 0xKC009FFE0000000000000
;   %5 = or i1 %3, %4
;   br i1 %5, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %6 = call x86_fp80 @powl(x86_fp80 noundef %from_byte, x86_fp80 %y)
;   br label %cdce.end
;
; cdce.end:
;   %7 = fcmp ole x86_fp80 %from_short, 0xK00000000000000000000
;   %8 = fcmp ogt x86_fp80 %y, 0xK40098000000000000000
;   %9 = or i1 %7, %8
;   %10 = fcmp olt x86_fp80 %y, 0xKC008FFC0000000000000
;   %11 = or i1 %9, %10
;   br i1 %11, label %cdce.call1, label %cdce.end2, !prof !0
;
; cdce.call1:
;   %12 = call x86_fp80 @powl(x86_fp80 noundef %from_short, x86_fp80 %y)
;   br label %cdce.end2
;
; cdce.end2:
;   %13 = fcmp ole x86_fp80 %from_int, 0xK00000000000000000000
;   %14 = fcmp ogt x86_fp80 %y, 0xK40088000000000000000
;   %15 = or i1 %13, %14
;   %16 = fcmp olt x86_fp80 %y, 0xKC007FF80000000000000
;   %17 = or i1 %15, %16
;   br i1 %17, label %cdce.call3, label %cdce.end4, !prof !0
;
; cdce.call3:
;   %18 = call x86_fp80 @powl(x86_fp80 noundef %from_int, x86_fp80 %y)
;   br label %cdce.end4
;
; cdce.end4:
;   %19 = fcmp ogt x86_fp80 %y, 0xK4009FFE0000000000000
;   %20 = fcmp olt x86_fp80 %y, 0xKC009FFE0000000000000
;   %21 = or i1 %19, %20
;   br i1 %21, label %cdce.call5, label %cdce.end6, !prof !0
;
; cdce.call5:
;   %22 = call x86_fp80 @powl(x86_fp80 0xK40008000000000000000, x86_fp80 %y)
;   br label %cdce.end6
;
; cdce.end6:
;   br i1 false, label %invalid, label %done
;
; invalid:
;   %23 = call x86_fp80 @powl(x86_fp80 0xK40004000000000000000, x86_fp80 %y)
;   br label %done
;
; done:
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
