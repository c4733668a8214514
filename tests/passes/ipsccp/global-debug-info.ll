; RUN: -passes=ipsccp
; The debugger can still show a variable that is gone.
@answer = internal global i32 42, !dbg !0

define i32 @entry() {
  %r = load i32, ptr @answer
  ret i32 %r
}

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!5}
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "answer", scope: !2, file: !3, type: !4, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: FullDebug, globals: !{!0})
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !{i32 2, !"Debug Info Version", i32 3}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 1
; applied: ipsccp: removed @answer and its stores: it only ever holds one value
; define i32 @entry() {
;   ret i32 42
; }
;
; !llvm.dbg.cu = !{!0}
; !llvm.module.flags = !{!1}
;
; !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug, globals: !3)
; !1 = !{i32 2, !"Debug Info Version", i32 3}
; !2 = !DIFile(filename: "a.c", directory: "")
; !3 = !{!4}
; !4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression(DW_OP_constu, 42, DW_OP_stack_value))
; !5 = distinct !DIGlobalVariable(name: "answer", scope: !0, file: !2, type: !6, isLocal: true, isDefinition: true)
; !6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
