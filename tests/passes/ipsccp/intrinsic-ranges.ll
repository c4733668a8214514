; RUN: -passes=ipsccp<no-func-spec>
; Each result's `range` shows what the intrinsic makes of its arguments' ranges.
define i8 @clamp(i8 noundef %x) {
  %high = call i8 @llvm.smin.i8(i8 %x, i8 5)
  %r = call i8 @llvm.smax.i8(i8 %high, i8 -2)
  ret i8 %r
}

define i8 @saturate(i8 noundef %x) {
  %up = call i8 @llvm.uadd.sat.i8(i8 %x, i8 200)
  %r = call i8 @llvm.usub.sat.i8(i8 %up, i8 190)
  ret i8 %r
}

define i8 @abs(i8 noundef range(i8 -5, 3) %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %r
}

define i8 @ctpop(i8 noundef %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define i8 @ctlz(i8 noundef range(i8 4, 32) %x) {
  %r = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  ret i8 %r
}

define i8 @cttz(i8 noundef range(i8 1, 9) %x) {
  %r = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  ret i8 %r
}

define i8 @expect(i8 noundef range(i8 1, 9) %x) {
  %r = call i8 @llvm.expect.i8(i8 %x, i8 0)
  ret i8 %r
}

; The sum fits when it is read as signed, and may not when it is read as unsigned.
define i1 @overflow(i8 noundef range(i8 -4, 4) %x) {
  %signed = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 2)
  %unsigned = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 2)
  %never = extractvalue { i8, i1 } %signed, 1
  %perhaps = extractvalue { i8, i1 } %unsigned, 1
  %r = or i1 %never, %perhaps
  ret i1 %r
}

define i16 @constant() {
  %r = call i16 @llvm.bswap.i16(i16 1)
  ret i16 %r
}

; EXPECT:
; applied: ipsccp: @overflow: instructions removed: 2
; applied: ipsccp: @constant: instructions removed: 1
; refused: ipsccp: @clamp: arguments not tracked: other modules can call it
; applied: ipsccp: @clamp: recorded what its parameters or its result can be
; refused: ipsccp: @saturate: arguments not tracked: other modules can call it
; applied: ipsccp: @saturate: recorded what its parameters or its result can be
; refused: ipsccp: @abs: arguments not tracked: other modules can call it
; applied: ipsccp: @abs: recorded what its parameters or its result can be
; refused: ipsccp: @ctpop: arguments not tracked: other modules can call it
; applied: ipsccp: @ctpop: recorded what its parameters or its result can be
; refused: ipsccp: @ctlz: arguments not tracked: other modules can call it
; applied: ipsccp: @ctlz: recorded what its parameters or its result can be
; refused: ipsccp: @cttz: arguments not tracked: other modules can call it
; applied: ipsccp: @cttz: recorded what its parameters or its result can be
; refused: ipsccp: @expect: arguments not tracked: other modules can call it
; applied: ipsccp: @expect: recorded what its parameters or its result can be
; refused: ipsccp: @overflow: arguments not tracked: other modules can call it
; define range(i8 -2, 6) i8 @clamp(i8 noundef %x) {
;   %high = call i8 @llvm.smin.i8(i8 %x, i8 5)
;   %r = call i8 @llvm.smax.i8(i8 %high, i8 -2)
;   ret i8 %r
; }
;
; define range(i8 10, 66) i8 @saturate(i8 noundef %x) {
;   %up = call i8 @llvm.uadd.sat.i8(i8 %x, i8 -56)
;   %r = call i8 @llvm.usub.sat.i8(i8 %up, i8 -66)
;   ret i8 %r
; }
;
; define range(i8 0, 6) i8 @abs(i8 noundef range(i8 -5, 3) %x) {
;   %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
;   ret i8 %r
; }
;
; define range(i8 0, 9) i8 @ctpop(i8 noundef %x) {
;   %r = call i8 @llvm.ctpop.i8(i8 %x)
;   ret i8 %r
; }
;
; define range(i8 3, 6) i8 @ctlz(i8 noundef range(i8 4, 32) %x) {
;   %r = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
;   ret i8 %r
; }
;
; define range(i8 0, 4) i8 @cttz(i8 noundef range(i8 1, 9) %x) {
;   %r = call i8 @llvm.cttz.i8(i8 %x, i1 false)
;   ret i8 %r
; }
;
; define range(i8 1, 9) i8 @expect(i8 noundef range(i8 1, 9) %x) {
;   %r = call i8 @llvm.expect.i8(i8 %x, i8 0)
;   ret i8 %r
; }
;
; define i1 @overflow(i8 noundef range(i8 -4, 4) %x) {
;   %unsigned = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 2)
;   %perhaps = extractvalue { i8, i1 } %unsigned, 1
;   %r = or i1 false, %perhaps
;   ret i1 %r
; }
;
; define i16 @constant() {
;   ret i16 256
; }
;
; declare i8 @llvm.abs.i8(i8, i1 immarg) #0
;
; declare i16 @llvm.bswap.i16(i16) #0
;
; declare i8 @llvm.ctlz.i8(i8, i1 immarg) #0
;
; declare i8 @llvm.ctpop.i8(i8) #0
;
; declare i8 @llvm.cttz.i8(i8, i1 immarg) #0
;
; declare i8 @llvm.expect.i8(i8, i8) #0
;
; declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8) #0
;
; declare i8 @llvm.smax.i8(i8, i8) #0
;
; declare i8 @llvm.smin.i8(i8, i8) #0
;
; declare i8 @llvm.uadd.sat.i8(i8, i8) #0
;
; declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8) #0
;
; declare i8 @llvm.usub.sat.i8(i8, i8) #0
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(none) }
