; Debug records and specialised nodes.
define i32 @f(i32 %x) !dbg !3 {
    #dbg_value(!DIArgList(i32 %x, i32 %y), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !7)
  %y = shl i32 %x, 1, !dbg !7
    #dbg_value(i32 poison, !6, !DIExpression(), !7)
  ret i32 %y, !dbg !DILocation(line: 5, scope: !3)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "caf\C3\A9.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "twice", file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DISubroutineType(types: !{!5, null})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !5)
!7 = !DILocation(line: 4, column: 12, scope: !3)
!8 = !GenericDINode(tag: 3, header: "note", operands: {!1, null})
