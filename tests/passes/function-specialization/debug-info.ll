; RUN: -passes=function-specialization -force-specialization
; The clone gets a subprogram and scopes of its own.
define i32 @mul(i32 %k, i32 %x) !dbg !3 {
    #dbg_value(i32 %k, !5, !DIExpression(), !7)
  %r = mul i32 %x, %k, !dbg !7
  ret i32 %r, !dbg !7
}

define i32 @entry(i32 %x) {
  %r = call i32 @mul(i32 3, i32 %x)
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "mul", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!5})
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "k", arg: 1, scope: !3, file: !1)
!6 = distinct !DILexicalBlock(scope: !3, file: !1, line: 2)
!7 = !DILocation(line: 3, scope: !6)

; EXPECT:
; applied: function-specialization: @mul: specialized as @mul.specialized.1 for %k = 3 (forced)
; define i32 @mul(i32 %k, i32 %x) !dbg !0 {
;     #dbg_value(i32 %k, !1, !DIExpression(), !2)
;   %r = mul i32 %x, %k, !dbg !2
;   ret i32 %r, !dbg !2
; }
;
; define i32 @entry(i32 %x) {
;   %r = call i32 @mul.specialized.1(i32 3, i32 %x)
;   ret i32 %r
; }
;
; define internal i32 @mul.specialized.1(i32 %k, i32 %x) !dbg !3 {
;     #dbg_value(i32 3, !4, !DIExpression(), !5)
;   %r = mul i32 %x, 3, !dbg !5
;   ret i32 %r, !dbg !5
; }
;
; !llvm.dbg.cu = !{!6}
; !llvm.module.flags = !{!7}
;
; !0 = distinct !DISubprogram(name: "mul", file: !8, type: !9, spFlags: DISPFlagDefinition, unit: !6, retainedNodes: !10)
; !1 = !DILocalVariable(name: "k", arg: 1, scope: !0, file: !8)
; !2 = !DILocation(line: 3, scope: !11)
; !3 = distinct !DISubprogram(name: "mul", file: !8, type: !9, spFlags: DISPFlagDefinition, unit: !6, retainedNodes: !12)
; !4 = !DILocalVariable(name: "k", arg: 1, scope: !3, file: !8)
; !5 = !DILocation(line: 3, scope: !13)
; !6 = distinct !DICompileUnit(language: DW_LANG_C11, file: !8, emissionKind: FullDebug)
; !7 = !{i32 2, !"Debug Info Version", i32 3}
; !8 = !DIFile(filename: "a.c", directory: "")
; !9 = !DISubroutineType(types: !14)
; !10 = !{!1}
; !11 = distinct !DILexicalBlock(scope: !0, file: !8, line: 2)
; !12 = !{!4}
; !13 = distinct !DILexicalBlock(scope: !3, file: !8, line: 2)
; !14 = !{}
