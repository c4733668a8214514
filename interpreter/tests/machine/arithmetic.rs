use crate::support::table;

#[test]
fn integers() {
    table("", "
        i8 | %r = add i8 127, 1 => -128
        i8 | %r = add nsw i8 127, 1 => poison
        i8 | %r = sub nuw i8 0, 1 => poison
        i64 | %r = mul nuw i64 -1, -1 => poison
        i64 | %r = mul nsw i64 -1, -1 => 1
        i8 | %r = shl i8 1, 8 => poison
        i8 | %r = ashr exact i8 -7, 1 => poison
        i8 | %r = or disjoint i8 3, 1 => poison
        i8 | %r = sdiv i8 -7, 2 => -3
        i8 | %r = srem i8 -7, 2 => -1
        i8 | %r = udiv i8 1, 0 => UB: division by zero
        i8 | %r = srem i8 -128, -1 => UB: signed division overflows
        i8 | %r = udiv i8 1, poison => UB: division by poison
        i8 | %r = sdiv i8 poison, -1 => UB: signed division overflows
        i8 | %r = sdiv i8 poison, 2 => poison
        i8 | %r = and i8 poison, 0 => poison
        i1 | %r = icmp samesign ult i8 1, -1 => poison
        i16 | %r = zext nneg i8 -1 to i16 => poison
        i8 | %r = trunc nsw i16 128 to i8 => poison
        i8 | %r = trunc nuw i16 128 to i8 => -128
        i8 | %r = select i1 true, i8 1, i8 poison => 1
        i128 | %r = mul i128 18446744073709551616, -3 => -55340232221128654848
        i200 | %s = shl i200 1, 199; %r = ashr i200 %s, 198 => -2
        i8 | %x = mul i70000 -1, -1; %r = trunc i70000 %x to i8 => an integer is wider than the limit of 65536 bits
    ");
}

#[test]
fn integer_intrinsics() {
    table(
        "",
        "
        i8 | %r = call i8 @llvm.abs.i8(i8 -128, i1 false) => -128
        i8 | %r = call i8 @llvm.abs.i8(i8 -128, i1 true) => poison
        i32 | %r = call i32 @llvm.ctlz.i32(i32 5, i1 true) => 29
        i32 | %r = call i32 @llvm.cttz.i32(i32 0, i1 false) => 32
        i32 | %r = call i32 @llvm.cttz.i32(i32 0, i1 true) => poison
        i128 | %r = call i128 @llvm.ctpop.i128(i128 -2) => 127
        i32 | %r = call i32 @llvm.bswap.i32(i32 258) => 33619968
        i8 | %r = call i8 @llvm.bitreverse.i8(i8 6) => 96
        i8 | %r = call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9) => 3
        i8 | %r = call i8 @llvm.fshr.i8(i8 1, i8 2, i8 8) => 2
        i8 | %r = call i8 @llvm.sadd.sat.i8(i8 100, i8 100) => 127
        i8 | %r = call i8 @llvm.usub.sat.i8(i8 1, i8 2) => 0
        i8 | %r = call i8 @llvm.scmp.i8.i32(i32 -1, i32 1) => -1
        {i64, i1} | %r = call {i64, i1} @llvm.umul.with.overflow.i64(i64 -1, i64 -1) => {1, true}
        i8 | %r = call i8 @llvm.vector.reduce.smax.v3i8(<3 x i8> <i8 -1, i8 5, i8 2>) => 5
    ",
    );
}

#[test]
fn floats() {
    table("", "
        double | %r = fdiv double 1.0, 4.0 => 0.25
        half | %r = fadd half 2048.0, 1.0 => 2048.0
        float | %r = frem float 7.5, 2.0 => 1.5
        double | %r = fdiv double 0.0, 0.0 => NaN
        double | %r = fdiv nnan double 0.0, 0.0 => poison
        double | %r = fdiv ninf double 1.0, 0.0 => poison
        double | %r = fadd reassoc double 1.0, 2.0 => 3.0?
        half | %r = call half @llvm.fmuladd.f16(half 65504.0, half -65504.0, half 0xH7C00) => NaN(0x7e00)?
        double | %r = fsub nsz double 1.0, 1.0 => 0.0~
        i1 | %n = fdiv double 0.0, 0.0; %r = fcmp uno double %n, 1.0 => true
        i1 | %n = fdiv double 0.0, 0.0; %b = bitcast double %n to i64; %r = icmp eq i64 %b, 0 => false?
        i8 | %r = fptosi double -128.9 to i8 => -128
        i8 | %r = fptoui double -1.0 to i8 => poison
        i8 | %r = call i8 @llvm.fptosi.sat.i8.f64(double 1.0e9) => 127
        double | %w = sitofp i128 -3 to fp128; %x = fptrunc fp128 %w to x86_fp80; %r = fptrunc x86_fp80 %x to double => -3.0
        double | %r = call double @llvm.sqrt.f64(double 9.0) => 3.0
        {double, i32} | %r = call {double, i32} @llvm.frexp.f64.i32(double 8.0) => {0.5, 4}
    ");
}

#[test]
fn vectors_and_aggregates() {
    table("", "
        <2 x i8> | %r = add nsw <2 x i8> <i8 1, i8 127>, splat (i8 1) => <2, poison>
        <3 x i8> | %r = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 0> => <4, poison, 1>
        i8 | %r = extractelement <2 x i8> <i8 1, i8 2>, i32 2 => poison
        <2 x i8> | %r = insertelement <2 x i8> poison, i8 7, i32 1 => <poison, 7>
        i16 | %r = bitcast <2 x i8> <i8 1, i8 2> to i16 => 513
        <4 x i2> | %r = bitcast i8 27 to <4 x i2> => <-1, -2, 1, 0>
        i16 | %v = insertelement <2 x i8> poison, i8 7, i32 1; %r = bitcast <2 x i8> %v to i16 => poison
        {i8, [2 x i128]} | %r = insertvalue {i8, [2 x i128]} zeroinitializer, i128 -1, 1, 1 => {0, [0, -1]}
    ");
    table("target datalayout = \"E\"", "i16 | %r = bitcast <2 x i8> <i8 1, i8 2> to i16 => 258");
}

#[test]
fn undef_is_a_set_that_each_use_draws_from() {
    table("", "
        i32 | %r = and i32 undef, 0 => 0
        i32 | %r = xor i32 undef, undef => undef
        i32 | %r = or i32 undef, 1 => 0x1 with undef bits 0xfffffffe
        i32 | %r = add nsw i32 undef, 1 => poison
        i32 | %r = add nsw i32 undef, 0 => undef
        i32 | %r = udiv i32 1, undef => UB: division by zero
        i32 | %d = or i32 undef, 1; %q = udiv i32 0, %d; %r = and i32 %q, 0 => 0
        i1 | %n = add i8 undef, 1; %w = sext i8 %n to i32; %r = icmp slt i32 %w, 128 => true
        i1 | %n = add i8 undef, 1; %w = zext i8 %n to i32; %r = icmp slt i32 %w, 128 => undef
        i1 | %w = sext i32 undef to i64; %r = icmp slt i64 %w, 2147483648 => true
        i1 | %x = urem i64 undef, 10; %r = icmp ult i64 %x, 10 => true
        i1 | %r = icmp eq i64 undef, 123456789 => undef
        i8 | %r = select i1 undef, i8 3, i8 4 => any of 3, 4
        i8 | %x = select i1 undef, i8 3, i8 4; %r = sub i8 %x, %x => any of 0, 1, -1
        i128 | %r = and i128 undef, 0 => 0
        i8 | br i1 undef, label %a, label %a; a:; %r = add i8 0, 0 => UB: a branch on poison or undef
    ");
}
