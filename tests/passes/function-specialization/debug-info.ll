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
