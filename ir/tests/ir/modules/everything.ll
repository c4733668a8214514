; Every construct of the text format, at least once.
source_filename = "everything.c"
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm "nop"

%pair = type { i32, %inner }
%inner = type <{ i8, [2 x ptr] }>
%"with space" = type opaque
%0 = type {}

$shared = comdat any
$"other group" = comdat nodeduplicate

@0 = private unnamed_addr constant [6 x i8] c"a\22\\\0A\FF\00", align 1
@shared = linkonce_odr dso_local global %pair { i32 -1, %inner <{ i8 7, [2 x ptr] [ptr @0, ptr null] }> }, comdat, align 8
@"quoted \01name" = weak hidden thread_local(initialexec) local_unnamed_addr global i1 true, section "s", partition "p", comdat($"other group"), !note !0
@far = external addrspace(1) externally_initialized global %"with space" #3
@maybe = extern_weak global %0
@tentative = common global [3 x i16] zeroinitializer, code_model "large", no_sanitize_address
@integers = global { i128, i200, i200, i8 } { i128 -170141183460469231731687303715884105728, i200 -2, i200 u0x1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, i8 255 }
@floats = global { half, bfloat, float, float, float, double, double, x86_fp80, fp128, ppc_fp128 } { half 1.5, bfloat 0xR3F80, float -0.0, float 0x7FF4000000000000, float 0x36A0000000000000, double 1.0e-300, double 0.1, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@vectors = global { <2 x i8>, <2 x i8>, <2 x ptr> } { <2 x i8> splat (i8 3), <2 x i8> <i8 poison, i8 undef>, <2 x ptr> <ptr @0, ptr @shared> }
@expressions = global { i64, ptr, ptr, ptr } { i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @shared to i64)), ptr getelementptr inbounds nuw inrange(-4, 4) (i8, ptr @shared, i64 4), ptr addrspacecast (ptr addrspace(1) @far to ptr), ptr no_cfi @flow }
@early = global ptr blockaddress(@flow, %target)
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @nothing, ptr null }]

@alias = internal alias i8, getelementptr (i8, ptr @shared, i64 1)
@other_name = alias void (), ptr @nothing
@chosen = ifunc void (), ptr @resolver

declare !note !0 noalias align 16 dereferenceable_or_null(4) ptr @allocate(i64 allocalign) allocsize(0) allockind("alloc,zeroed")
declare void @attributes(ptr sret(i8) %ignored, i8 zeroext) align 32
declare cc 10 range(i1 0, -1) i1 @odd(float nofpclass(nan pinf nsub), ptr captures(address_is_null, ret: address, provenance) initializes((0, 4), (8, 12)), ptr byval(%pair) align 4) #0
declare i32 @printf(ptr, ...)
declare i32 @personality(...)

define void @nothing() #1 prefix i32 1 prologue i8 -112 {
  ret void
}

define internal ptr @resolver() gc "shadow-stack" {
  ret ptr dso_local_equivalent @nothing
}

define i32 @arithmetic(i32 %x, float, <4 x i16> %v, ptr %p) !prof !1 {
  %2 = add nuw nsw i32 %x, 1
  %"a b" = sdiv exact i32 %2, 2
  %or = or disjoint i32 %"a b", 4
  %f = fmul nnan ninf float %0, 2.0
  %n = fneg fast float %f
  %wide = fpext contract float %n to double
  %c = fcmp ult double %wide, 0x7FF0000000000000
  %i = icmp samesign sle i32 %or, 0
  %t = trunc nuw i32 %or to i16
  %z = zext nneg i16 %t to i64
  %address = ptrtoaddr ptr %p to i64
  %s = select i1 %c, i1 %i, i1 false, !prof !2
  %frozen = freeze i1 %s
  %w = insertelement <4 x i16> %v, i16 %t, i64 %z
  %shuffled = shufflevector <4 x i16> %w, <4 x i16> poison, <2 x i32> <i32 3, i32 poison>
  %e = extractelement <2 x i16> %shuffled, i32 0
  %a = insertvalue %pair undef, ptr %p, 1, 1, 0
  %m = extractvalue %pair %a, 0
  %lanes = getelementptr nusw i16, ptr %p, <4 x i16> %v
  ret i32 %m
}

define void @memory(ptr %p, i32 %n, ...) {
entry:
  %one = alloca %pair
  %many = alloca i8, i32 %n, align 16
  call void @llvm.lifetime.start.p0(ptr %one)
  %field = getelementptr inbounds %pair, ptr %one, i64 0, i32 1, i32 1, i32 %n
  store volatile ptr %p, ptr %field, align 1
  %l = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4, !range !3, !noundef !{}
  fence seq_cst
  %old = cmpxchg weak volatile ptr %p, ptr null, ptr %many acq_rel monotonic
  %sum = atomicrmw fadd ptr %p, float 1.0 release, align 4
  call void @llvm.va_start.p0(ptr %many)
  %next = va_arg ptr %many, i64
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "nonnull"(ptr %p) ]
  %r = tail call i32 (ptr, ...) @printf(ptr noundef @0, i64 %next) nounwind
  %out = call i32 asm sideeffect "mov $1, $0", "=r,r"(i32 %r)
  musttail call void (ptr, i32, ...) @memory(ptr %p, i32 %out, ...)
  ret void
}

define ptr @flow(i32 %x, ptr %f) personality ptr @personality !dbg !7 {
  switch i32 %x, label %loop [
    i32 1, label %target
    i32 2, label %target
  ]
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
    #dbg_value(i32 %next, !9, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !10)
  %next = add i32 %i, 1, !dbg !10
  %done = icmp eq i32 %next, %x
  br i1 %done, label %jump, label %loop, !llvm.loop !11
jump:
  indirectbr ptr blockaddress(@flow, %target), [label %target]
target:
  %p = invoke fastcc ptr %f(i32 %x) to label %end unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @0 filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %exception
dead:
  %self = add i32 %self, 1
  br label %end
end:
  %result = phi ptr [ %p, %target ], [ @shared, %dead ]
  ret ptr %result
}

define void @funclets() personality ptr @personality {
  invoke void @nothing() to label %end unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void @nothing() [ "funclet"(token %catch) ]
  catchret from %catch to label %end
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
end:
  unreachable
}

attributes #0 = { nounwind memory(read, argmem: readwrite, errnomem: none) "key"="value" "bare" }
attributes #1 = { alignstack=16 uwtable(sync) }
attributes #3 = { "data-section"="d" }

!llvm.module.flags = !{!4}
!llvm.dbg.cu = !{!5}

!0 = !{!"text", null, ptr @shared, !{i8 1}}
!1 = !{!"function_entry_count", i64 10}
!2 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!3 = !{i32 0, i32 10}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DICompileUnit(language: DW_LANG_C11, file: !6, emissionKind: FullDebug)
!6 = !DIFile(filename: "everything.c", directory: "/")
!7 = distinct !DISubprogram(name: "flow", file: !6, type: !8, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !5, keyInstructions: true)
!8 = !DISubroutineType(types: !{null})
!9 = !DILocalVariable(name: "i", scope: !7)
!10 = !DILocation(line: 3, column: 1, scope: !7, atomGroup: 1, atomRank: 1)
!11 = distinct !{!11}
