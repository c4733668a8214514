; RUN: -passes=ipsccp<no-func-spec>
; A float is described by its bits and null by zero. An address is no number, a long double does not
; fit, and an expression that selects a fragment must stay.
@float = internal global float 1.0, !dbg !0
@null = internal global ptr null, !dbg !1
@address = internal global ptr @entry, !dbg !2
@long = internal global x86_fp80 0xK3FFF8000000000000000, !dbg !3
@part = internal global i8 3, !dbg !4

define void @entry() {
  ret void
}

!llvm.dbg.cu = !{!6}
!llvm.module.flags = !{!9}
!0 = !DIGlobalVariableExpression(var: !10, expr: !DIExpression())
!1 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!2 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!3 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression())
!4 = !DIGlobalVariableExpression(var: !14, expr: !DIExpression(DW_OP_LLVM_fragment, 0, 8))
!6 = distinct !DICompileUnit(language: DW_LANG_C11, file: !7, globals: !{!0, !1, !2, !3, !4})
!7 = !DIFile(filename: "a.c", directory: "")
!8 = !DIBasicType(name: "any", size: 128)
!9 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DIGlobalVariable(name: "float", type: !8)
!11 = distinct !DIGlobalVariable(name: "null", type: !8)
!12 = distinct !DIGlobalVariable(name: "address", type: !8)
!13 = distinct !DIGlobalVariable(name: "long", type: !8)
!14 = distinct !DIGlobalVariable(name: "part", type: !8)

; EXPECT:
; applied: ipsccp: removed @float and its stores: it only ever holds one value
; applied: ipsccp: removed @null and its stores: it only ever holds one value
; applied: ipsccp: removed @address and its stores: it only ever holds one value
; applied: ipsccp: removed @long and its stores: it only ever holds one value
; applied: ipsccp: removed @part and its stores: it only ever holds one value
; define void @entry() {
;   ret void
; }
;
; !llvm.dbg.cu = !{!0}
; !llvm.module.flags = !{!1}
;
; !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, globals: !3)
; !1 = !{i32 2, !"Debug Info Version", i32 3}
; !2 = !DIFile(filename: "a.c", directory: "")
; !3 = !{!4, !5, !6, !7, !8}
; !4 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression(DW_OP_constu, 1065353216, DW_OP_stack_value))
; !5 = !DIGlobalVariableExpression(var: !10, expr: !DIExpression(DW_OP_constu, 0, DW_OP_stack_value))
; !6 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
; !7 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
; !8 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression(DW_OP_LLVM_fragment, 0, 8))
; !9 = distinct !DIGlobalVariable(name: "float", type: !14)
; !10 = distinct !DIGlobalVariable(name: "null", type: !14)
; !11 = distinct !DIGlobalVariable(name: "address", type: !14)
; !12 = distinct !DIGlobalVariable(name: "long", type: !14)
; !13 = distinct !DIGlobalVariable(name: "part", type: !14)
; !14 = !DIBasicType(name: "any", size: 128)
